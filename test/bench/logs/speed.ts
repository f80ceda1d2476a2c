// `slotwise evaluate` beside one pass of Vowpal Wabbit over the same file, as whole processes. Needs GNU time and a build.
// Usage: npx tsx test/bench/logs/speed.ts PYTHON [ROWS] [RUNS] [FORMAT...]
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "../../../shared/math/random.ts";
import { MAIN, scratchFolder } from "../../support/command.ts";
import { times } from "../../support/logs.ts";

const [python, rows = "1000000", runs = "2", ...formats] = process.argv.slice(2);
const { below, uniform } = createRandom(1);

const context = () =>
  `user=u${below(20)} device=d${below(3)} hour=h${below(24)} age:${uniform().toFixed(3)} visits:${below(9)}`;
const cost = () => -Number(uniform() < 0.2);
const label = (action: number) => `${action}:${cost()}:0.25 `;
const item = () => `|Action item=i${below(30)} price:${uniform().toFixed(2)}\n`;
const offers = (line: (action: number) => string) => times(4, line).join("");

const FILES = {
  cb: { flags: ["--cb 4"], example: () => `${label(1 + below(4))}| ${context()}\n` },
  cb_adf: {
    flags: ["--cb_explore_adf", "--cb_explore_adf -q UA"],
    example: (chosen = below(4)) =>
      `shared |User ${context()}\n${offers((action) => (action === chosen ? label(0) : "") + item())}\n`,
  },
  slates: {
    flags: ["--slates"],
    example() {
      const actions = offers((action) => `slates action ${action >> 1} ${item()}`);
      const slots = `slates slot ${below(2)}:0.5 |Slot top\nslates slot ${below(2)}:0.5 |Slot side\n`;
      return `slates shared ${cost()} |User ${context()}\n${actions}${slots}\n`;
    },
  },
  dsjson: {
    flags: ["--cb_explore_adf --dsjson", "--cb_explore_adf --dsjson -q UA"],
    example(chosen = below(4)) {
      const User = { user: `u${below(20)}`, device: `d${below(3)}`, hour: `h${below(24)}`, age: below(1000) / 1000 };
      const _multi = times(4, () => ({ Action: { item: `i${below(30)}`, price: below(100) / 100 } }));
      const labels = { _label_cost: cost(), _label_probability: 0.25, _label_Action: chosen + 1, _labelIndex: chosen };
      // Vowpal Wabbit passes over an event without its ranking and probabilities.
      const ranking = { a: times(4, (place) => 1 + ((chosen + place) % 4)), p: times(4, () => 0.25) };
      return `${JSON.stringify({ ...labels, ...ranking, c: { User, _multi } })}\n`;
    },
  },
};

/** The run that took the least CPU time. */
function measure(...command: string[]): { seconds: number; wall: number; megabytes: number } {
  const all = times(Number(runs), () => {
    const { status, stderr } = spawnSync("time", ["-f", "%U %S %e %M", ...command], { encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
    const [user, system, wall, kilobytes] = stderr.trim().split(/\s/).slice(-4).map(Number);
    return { seconds: Number((user + system).toFixed(2)), wall, megabytes: Math.round(kilobytes / 1024) };
  });
  return all.sort((one, other) => one.seconds - other.seconds)[0];
}

const folder = scratchFolder();
for (const [format, { flags, example }] of Object.entries(FILES)) {
  if (formats.length > 0 && !formats.includes(format)) continue;
  const file = join(folder.path, "log");
  writeFileSync(file, "");
  const part = times(Number(rows) / 10, () => example()).join("");
  const grow = (parts: number) => times(parts, () => appendFileSync(file, part));
  const evaluate = () => measure(process.execPath, MAIN, "evaluate", file);
  grow(10);
  const ours = evaluate();
  console.log(`slotwise evaluate, ${format}`, ours);
  for (const each of flags) {
    const theirs = measure(python, "-m", "vowpalwabbit", ...each.split(" "), "--quiet", "-d", file);
    console.log(`vw ${each}`, theirs, `share of its CPU time: ${(ours.seconds / theirs.seconds).toFixed(2)}`);
  }
  grow(20);
  console.log("slotwise evaluate, on three times the rows", evaluate());
}
folder.remove();
