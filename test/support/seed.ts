/** Property tests and the server's draws are repeatable. Set SEED to try other cases. */
export const SEED = Number(process.env.SEED ?? 1);
