import type { ICertificate } from "aws-cdk-lib/aws-certificatemanager";
import type { IHostedZone } from "aws-cdk-lib/aws-route53";
import { MAX_PEAK } from "./capacity.ts";

export interface CustomDomain {
  /** As in `slotwise.example.com`. */
  readonly name: string;
  /** A certificate for that name, in the stack's region. */
  readonly certificate: ICertificate;
  /**
   * The zone to add the name to.
   * @default - none; the stack prints the target for a CNAME record
   */
  readonly zone?: IHostedZone;
}

export interface SlotwiseProps {
  /**
   * The most decisions a second to be ready for. It sets the log's shards, the table's warm throughput and the throttles.
   * @default 500
   */
  readonly peakDecisionsPerSecond?: number;
  /**
   * The sites whose pages may call the public API, as in `https://www.example.com`.
   * @default - any site
   */
  readonly allowedOrigins?: readonly string[];
  /**
   * How long raw decisions and events are kept. Counts, models and reports are kept for good.
   * @default 90
   */
  readonly retentionDays?: number;
  /**
   * Each of these addresses is sent an invitation to the console.
   * @default - nobody; the stack prints the command that invites someone
   */
  readonly marketerEmails?: readonly string[];
  /**
   * Where alarms are sent, once the address has confirmed.
   * @default - nobody; subscribe to `alarmTopic`
   */
  readonly alarmEmail?: string;
  /** @default - the address that API Gateway gives */
  readonly domain?: CustomDomain;
}

/** The longest goal window is 30 days, and a learner that is behind must still find the decision after it. */
const MIN_RETENTION_DAYS = 35;

export type Settings = SlotwiseProps & Required<Pick<SlotwiseProps, "peakDecisionsPerSecond" | "retentionDays">>;

function demand(holds: boolean, prop: keyof SlotwiseProps, value: unknown, fix: string): void {
  if (!holds) throw new Error(`${prop} has ${JSON.stringify(value)}; ${fix}.`);
}

/** Fills in the defaults, and refuses what would deploy and then not work. */
export function settle(props: SlotwiseProps): Settings {
  const { peakDecisionsPerSecond: peak = 500, retentionDays = 90, allowedOrigins, marketerEmails = [] } = props;
  demand(peak >= 1 && peak <= MAX_PEAK, "peakDecisionsPerSecond", peak, `give a number from 1 to ${MAX_PEAK}`);
  demand(
    retentionDays >= MIN_RETENTION_DAYS && Number.isFinite(retentionDays),
    "retentionDays",
    retentionDays,
    `give ${MIN_RETENTION_DAYS} or more, so that decisions outlast the longest goal window`,
  );
  demand(allowedOrigins?.length !== 0, "allowedOrigins", allowedOrigins, "name a site, or leave it out to allow any");
  for (const origin of allowedOrigins ?? []) {
    const isOrigin = URL.parse(origin)?.origin === origin && !origin.includes("*");
    demand(isOrigin, "allowedOrigins", origin, "write it as a browser does, as in https://www.example.com");
  }
  for (const email of marketerEmails)
    demand(/^[^\s@]+@[^\s@]+$/.test(email), "marketerEmails", email, "give an email address");
  return { ...props, peakDecisionsPerSecond: peak, retentionDays };
}
