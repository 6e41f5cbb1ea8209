// Builds realfix.vsix: the bundled extension, and the wheel from which it can set a server up.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

rmSync("out", { recursive: true, force: true });
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "out", ".."], { stdio: "inherit" });
await build({
  entryPoints: { extension: "src/extension.ts", page: "src/page.ts" },
  outdir: "out",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
await createVSIX({
  packagePath: "realfix.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
