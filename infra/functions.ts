// The Lambda functions: what each may touch, how large it is, and when it runs.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Duration, RemovalPolicy, Validations } from "aws-cdk-lib";
import type { Table } from "aws-cdk-lib/aws-dynamodb";
import { Rule, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import * as lambda from "aws-cdk-lib/aws-lambda";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { type Access, statementsFor } from "./table.ts";

interface Plan {
  /** Its folder in dist/functions. */
  readonly folder: string;
  readonly description: string;
  readonly memorySize: number;
  readonly timeout: Duration;
  readonly access: Access | "everything";
  readonly every?: Duration;
}

/** A template, its policy and its counts. */
const TEMPLATES = ["head#*", "edition#*", "part#*"];
const VISITS = ["log#*", "visitor#*", "order#*"];
const FOLDING = ["state#*", "closed#*", "attempt#*", "ledger#*", "receipt#*", "priors"];
const CATALOGS = ["catalogs", "catalog#*", "catalog-part#*", "catalog-parts#*", "part#*", "attempt#catalog#*"];
/** The memory at which a function has one whole processor. */
const ONE_CORE = 1769;
const HOLDS_CATALOG = 2048;
/** Just short of the 30 seconds that an HTTP API waits. */
const GATEWAY_TIMEOUT = Duration.seconds(29);

const PLANS = {
  Public: {
    folder: "public",
    description: "Serves decisions and takes in events",
    memorySize: 512,
    timeout: Duration.seconds(10),
    access: { reads: [...TEMPLATES, ...VISITS, "keyring"], writes: VISITS },
  },
  Recommend: {
    folder: "recommend",
    description: "Serves searches over catalogs",
    memorySize: HOLDS_CATALOG,
    timeout: GATEWAY_TIMEOUT,
    access: { reads: ["keyring", "catalog#*", "catalog-part#*", "part#*"], writes: ["search-events#*"] },
  },
  Admin: {
    folder: "admin",
    description: "Serves the admin API and the console",
    memorySize: HOLDS_CATALOG,
    timeout: GATEWAY_TIMEOUT,
    // To see whether the root key has been replaced.
    every: Duration.minutes(5),
    access: "everything",
  },
  Learner: {
    folder: "learner",
    description: "Folds the log and publishes policies",
    memorySize: ONE_CORE,
    // It folds for half its time, which so ends just before the next run begins.
    timeout: Duration.minutes(9),
    every: Duration.minutes(5),
    access: {
      reads: [...TEMPLATES, ...FOLDING, "templates", "log#*", "hold"],
      writes: [...FOLDING, "head#*", "part#*"],
    },
  },
  MetaPrior: {
    folder: "meta-prior",
    description: "Estimates each template's priors",
    memorySize: ONE_CORE,
    timeout: Duration.minutes(15),
    every: Duration.hours(1),
    access: { reads: [...TEMPLATES, "templates", "state#*", "closed#*", "priors"], writes: ["priors"] },
  },
  CatalogUpkeep: {
    folder: "catalog-upkeep",
    description: "Folds changed items into catalogs' indexes, and clicks into their popularity",
    memorySize: 3008,
    timeout: Duration.minutes(15),
    every: Duration.hours(1),
    access: { reads: [...CATALOGS, "search-events#*"], writes: CATALOGS },
  },
} satisfies Record<string, Plan>;

export type Functions = Readonly<Record<keyof typeof PLANS, lambda.Function>>;

const BUNDLES = join(dirname(createRequire(import.meta.url).resolve("slotwise/package.json")), "dist", "functions");

function createFunction(
  scope: Construct,
  plan: Plan,
  table: Table,
  environment: Record<string, string>,
): lambda.Function {
  const { folder, description, memorySize, timeout, access, every } = plan;
  const logGroup = new LogGroup(scope, "Logs", {
    retention: RetentionDays.ONE_MONTH,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  // Lambda's stock role may write to every log group in the account.
  const role = new Role(scope, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  logGroup.grantWrite(role);
  for (const statement of statementsFor(table, access)) role.addToPrincipalPolicy(statement);

  const created = new lambda.Function(scope, "Function", {
    code: lambda.Code.fromAsset(join(BUNDLES, folder)),
    handler: "index.handler",
    runtime: lambda.Runtime.NODEJS_24_X,
    architecture: lambda.Architecture.ARM_64,
    description,
    memorySize,
    timeout,
    role,
    environment,
    logGroup,
    loggingFormat: lambda.LoggingFormat.JSON,
    // Lambda's own lines about each call would cost more than the call's compute.
    systemLogLevelV2: lambda.SystemLogLevel.WARN,
  });
  Validations.of(created).acknowledge({
    id: "AwsSolutions-L1",
    reason: "Node 24 is a supported long-term release, and the one that these bundles are tested on.",
  });
  if (every) {
    // The next run does whatever a failed one left.
    created.configureAsyncInvoke({ retryAttempts: 0, maxEventAge: every });
    new Rule(scope, "Schedule", { schedule: Schedule.rate(every), targets: [new LambdaFunction(created)] });
  }
  return created;
}

export function createFunctions(scope: Construct, table: Table, environment: Record<string, string>): Functions {
  const entries = Object.entries(PLANS).map(([id, plan]) => [
    id,
    createFunction(new Construct(scope, id), plan, table, environment),
  ]);
  return Object.fromEntries(entries);
}
