// A learner that is killed at a random call to the table. Killed by time, on a slow machine it would never commit.
import { runLearner } from "../../../functions/learning/learner.ts";
import { MINUTE, SECOND } from "../../../shared/time.ts";
import { chance, random, startServices } from "./services.ts";

/** From 20 to 2,000. A step makes more calls on a fast machine, and some learners must outlive one there too. */
const lifeInCalls = 20 * 100 ** random.uniform();

const services = startServices(process.argv[2], Math.round(MINUTE * random.normal()), 10);
services.client.middlewareStack.add((next) => (call) => {
  // The delay lets some calls be sent, and some be answered.
  if (chance(1 / lifeInCalls)) setTimeout(() => process.kill(process.pid, "SIGKILL"), random.below(20));
  return next(call);
});
process.on("disconnect", () => process.exit());
for (;;) await runLearner(services, 10 * SECOND).catch(() => {});
