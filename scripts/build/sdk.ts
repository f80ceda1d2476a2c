import { type BuildOptions, build } from "esbuild";

/** The public function serves these to pages that have no build, so they are deployed in its folder. */
const SERVED = "dist/functions/public/sdk";

/** Properties that never leave the script tag, so their names can be shortened. */
const INTERNAL =
  /^(lift(Page|Slots)|missed|sight|veil|address|abandon|beacon|post|client|ask|whose|inTime|send|decision|items)$/;

const forBrowsers: BuildOptions = { bundle: true, minify: true, target: "es2022", logLevel: "warning" };

export async function buildSdk(): Promise<void> {
  const modules: BuildOptions = { ...forBrowsers, format: "esm", packages: "external", outdir: "dist/sdk" };
  await Promise.all([
    build({ ...modules, entryPoints: ["web/sdk/client.ts", "web/sdk/openfeature.ts"] }),
    build({ ...modules, entryPoints: ["web/sdk/react.ts"], banner: { js: '"use client";' } }),
    build({ ...modules, entryPoints: ["web/sdk/client.ts"], outdir: SERVED }),
    build({ ...forBrowsers, entryPoints: { slotwise: "web/sdk/tag/main.ts" }, outdir: SERVED, mangleProps: INTERNAL }),
  ]);
}
