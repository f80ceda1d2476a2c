import { App, Stack } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { HostedZone } from "aws-cdk-lib/aws-route53";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { capacityFor } from "../../infra/capacity.ts";
import { Slotwise } from "../../infra/index.ts";
import { settle } from "../../infra/props.ts";
import { LIMITS } from "../../shared/limits.ts";
import { allows, functionsOf, resourcesOf, synthesize, tableOf } from "../support/stack.ts";

describe("the default stack, which passes cdk-nag", () => {
  const { template, messages } = synthesize();
  const functions = functionsOf(template);
  const may = (name: string, action: string, key: string) =>
    allows(
      functions.find((each) => each.name === name),
      `dynamodb:${action}`,
      tableOf(template),
      [key],
    );

  test("keeps its table when it is deleted, with point-in-time recovery and expiry", () => {
    expect(resourcesOf(template, "DynamoDB::Table")).toMatchObject([
      {
        DeletionPolicy: "Retain",
        UpdateReplacePolicy: "Retain",
        DeletionProtectionEnabled: true,
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        TimeToLiveSpecification: { AttributeName: "ttl", Enabled: true },
      },
    ]);
  });

  test("keeps the ids of what holds data, since a new id would start it empty", () => {
    const types = ["DynamoDB::Table", "Cognito::UserPool", "SecretsManager::Secret", "ApiGatewayV2::Api"];
    expect(types.map((type) => resourcesOf(template, type)[0].id)).toMatchInlineSnapshot(`
      [
        "SlotwiseTable796ECAC1",
        "SlotwiseUsersAC7A2075",
        "SlotwiseAdminKey84153EAE",
        "SlotwiseApiAB098E51",
      ]
    `);
  });

  test("lets no function that visitors reach change a template, a policy or a key", () => {
    for (const name of ["public", "recommend"])
      for (const key of ["head#shop", "edition#1", "part#1", "state#shop", "keyring", "templates", "catalog#shop"])
        for (const action of ["PutItem", "BatchWriteItem", "UpdateItem", "DeleteItem"])
          expect(may(name, action, key), `${name} ${action} ${key}`).toBe(false);
    expect(may("public", "PutItem", "log#shop#1#0")).toBe(true);
  });

  test("keeps the keyring and visitors from the scheduled jobs", () => {
    for (const name of ["learner", "meta-prior", "catalog-upkeep"])
      for (const key of ["keyring", "visitor#1"]) expect(may(name, "GetItem", key)).toBe(false);
  });

  test.each(["dynamodb:Scan", "secretsmanager:GetSecretValue"])("gives %s to the admin function alone", (action) => {
    const holders = functions.filter(({ statements }) => statements.some(({ actions }) => actions.includes(action)));
    expect(holders.map(({ name }) => name)).toEqual(["admin"]);
  });

  test("runs the learner and the check of the root key every five minutes, and the other jobs hourly", () => {
    const schedules = resourcesOf(template, "Events::Rule").map(({ Targets: [{ Arn }], ScheduleExpression }) => [
      functions.find(({ id }) => id === Arn["Fn::GetAtt"][0]).name,
      ScheduleExpression,
    ]);
    expect(Object.fromEntries(schedules)).toEqual({
      admin: "rate(5 minutes)",
      learner: "rate(5 minutes)",
      "meta-prior": "rate(1 hour)",
      "catalog-upkeep": "rate(1 hour)",
    });
  });

  test("rings when the learner falls silent, and has no alarm that rings before the first run", () => {
    const alarms = resourcesOf(template, "CloudWatch::Alarm");
    const lag = alarms.find(({ MetricName }) => MetricName === "LearnerLagSeconds");
    expect(lag).toMatchObject({ TreatMissingData: "missing", InsufficientDataActions: lag.AlarmActions });
    expect(alarms.map(({ TreatMissingData }) => TreatMissingData)).not.toContain("breaching");
  });

  test("ends a removed account's access within 15 minutes", () => {
    expect(resourcesOf(template, "Cognito::UserPoolClient")).toMatchObject([
      { AccessTokenValidity: 15, TokenValidityUnits: { AccessToken: "minutes" } },
    ]);
  });

  test("prints the addresses and the first step, and asks for no quota", () => {
    expect(Object.keys(template.Outputs)).toEqual(
      expect.arrayContaining(["SlotwiseApiUrl", "SlotwiseConsoleUrl", "SlotwiseFirstStep"]),
    );
    expect(messages.filter(({ level }) => level !== "info")).toEqual([]);
  });
});

test("settings given on the command line reach the table, the throttles, the functions and sign-in", () => {
  const { template, messages } = synthesize({
    peakDecisionsPerSecond: "10000",
    retentionDays: "400",
    allowedOrigins: "https://a.example, https://b.example",
    marketerEmails: "Team@example.com",
    domainName: "slotwise.example.com",
    certificateArn: "arn:aws:acm:us-east-1:123456789012:certificate/1",
  });
  const only = (type: string) => resourcesOf(template, type)[0];
  expect(functionsOf(template)[0].environment).toMatchObject({
    SLOTWISE_SHARDS: "500",
    SLOTWISE_RETENTION_DAYS: "400",
    SLOTWISE_ALLOWED_ORIGINS: "https://a.example,https://b.example",
  });
  expect(only("DynamoDB::Table").WarmThroughput.WriteUnitsPerSecond).toBe(30_000);
  expect(only("ApiGatewayV2::Stage").RouteSettings["ANY /v1/decide"]).toEqual({
    ThrottlingRateLimit: 10_000,
    ThrottlingBurstLimit: 5000,
  });
  expect(only("Cognito::UserPoolClient").CallbackURLs).toEqual(["https://slotwise.example.com/console/"]);
  expect(only("Cognito::UserPoolUser").Username).toBe("team@example.com");
  expect(messages[0].entry.data).toMatch(/"Throttle rate" to 20000.*"Concurrent executions" to 2000/);
});

test("two installations share a stack, and a zone gets the domain's record", () => {
  const stack = new Stack(new App({ context: { "aws:cdk:disable-asset-staging": true } }), "Shop");
  const zone = new HostedZone(stack, "Zone", { zoneName: "example.com" });
  const certificate = new Certificate(stack, "Certificate", { domainName: "live.example.com" });
  new Slotwise(stack, "Live", { domain: { name: "live.example.com", certificate, zone } });
  new Slotwise(stack, "Trial");
  const template = Template.fromStack(stack).toJSON();
  expect(resourcesOf(template, "Route53::RecordSet")).toMatchObject([{ Name: "live.example.com.", Type: "A" }]);
  const [first, second] = resourcesOf(template, "Cognito::UserPoolDomain");
  expect(first.Domain).not.toEqual(second.Domain);
});

test.each([
  [{ peakDecisionsPerSecond: 10_001 }, "peakDecisionsPerSecond has 10001; give a number from 1 to 10000"],
  [{ retentionDays: LIMITS.windowMinutes / 1440 }, "outlast the longest goal window"],
  [{ allowedOrigins: [] }, "name a site"],
  [{ allowedOrigins: ["https://example.com/"] }, "as a browser does"],
  [{ allowedOrigins: ["example.com"] }, "as a browser does"],
  [{ allowedOrigins: ["https://*.example.com"] }, "as a browser does"],
  [{ marketerEmails: ["team"] }, "give an email address"],
])("%j is refused with its fix", (props, message) => {
  expect(() => settle(props)).toThrow(message);
});

test("a domain without a certificate is refused", () => {
  expect(() => synthesize({ domainName: "slotwise.example.com" })).toThrow("domainName and certificateArn together");
});

test("at any peak, shards stay cool and the table can take two writes a decision", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 10_000 }), (peak) => {
      const { shards, warmThroughput } = capacityFor(peak);
      expect(peak / shards).toBeLessThan(25);
      expect(warmThroughput?.writeUnitsPerSecond ?? 4000).toBeGreaterThan(2 * peak);
    }),
  );
});

test("no change of peak asks for less warm throughput than before, which DynamoDB would refuse", () => {
  const asked = [1334, 2000, 6001, 9999].map((peak) => capacityFor(peak).warmThroughput);
  expect(asked).toEqual(Array(4).fill(capacityFor(10_000).warmThroughput));
  expect(capacityFor(1333).warmThroughput).toBeUndefined();
});
