import { execSync } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";

const SOURCE = "shared/recommend/assembly/kernel.ts";
const BINARY = "dist/kernel.wasm";
const TARGET = "shared/recommend/kernel.generated.ts";

/** Compiles the search kernel to WebAssembly, inside a module that bundlers and tests import like any other. */
export async function buildKernel(): Promise<void> {
  // Warning 112 is about vectors that reach JavaScript, and these pass only between the kernel's own files.
  const options = "-O3 --noAssert --runtime stub --enable simd --importMemory --disableWarning 112";
  // In a process of its own, since importing the compiler through tsx takes ten times as long.
  execSync(`npx asc ${SOURCE} --outFile ${BINARY} ${options}`, { stdio: "inherit" });
  const binary = await readFile(BINARY);
  await rm(BINARY);
  await writeFile(TARGET, `// Built from ${SOURCE}.\nexport const kernelBinary = new Uint8Array([${[...binary]}]);\n`);
}
