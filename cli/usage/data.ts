import type { Command } from "commander";
import { dataOption, httpUrl, jsonOption, urlOption } from "../options.ts";

function onTable(command: Command): Command {
  return command
    .argument("<file>", "the backup")
    .addOption(dataOption())
    .option("--table <name>", "a deployed table, reached with your AWS credentials, in place of the folder")
    .option("--endpoint <url>", "a DynamoDB endpoint in place of AWS or the folder", httpUrl)
    .addOption(jsonOption());
}

export function declareData(program: Command): void {
  onTable(program.command("backup"))
    .description("save everything to a file; Slotwise goes on serving meanwhile")
    .action(async (file, options) => (await import("../commands/backup.ts")).backup(file, options));

  onTable(program.command("restore"))
    .description("fill an unused folder or table from a backup")
    .action(async (file, options) => (await import("../commands/backup.ts")).restore(file, options));

  program
    .command("erase")
    .description("erase visitors or users, and every id joined to theirs")
    .option("--visitor <ids...>", "ids that the site sends as visitorId")
    .option("--user <ids...>", "ids that the site sends as userId")
    .addOption(urlOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../commands/erase.ts")).run(options));

  program
    .command("rebuild")
    .description("derive a template's counts again from the rows that its log still holds")
    .argument("<id>", "the template's id")
    .option("--ranker", "the id is a ranker's")
    .addOption(urlOption())
    .addOption(jsonOption())
    .action(async (id, options) => (await import("../commands/rebuild.ts")).run(id, options));
}
