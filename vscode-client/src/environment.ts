// The extension's own Python environment, made from the wheel that it carries.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";

import type { LogOutputChannel } from "vscode";

import { isProgram, onPath } from "./programs";
import { isTrusted, processOptions } from "./trust";

const PYTHONS = ["python3", "python", "py", "python3.13", "python3.12", "python3.11"];
const SUITS = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))";

export class Environment {
  readonly python: string;
  private readonly receipt: string;

  constructor(
    private readonly folder: string,
    private readonly log: LogOutputChannel,
  ) {
    this.python = path.join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
    this.receipt = path.join(folder, "wheel.sha256");
  }

  /** Whether it was set up to the end, and from this version of the extension. */
  get isReady(): boolean {
    const usable = isProgram(this.python) && isTrusted(this.python) && existsSync(this.receipt);
    return usable && readFileSync(this.receipt, "utf8") === digest(wheel());
  }

  async create(report: (step: string) => void, signal: AbortSignal): Promise<void> {
    if (!isTrusted(this.python)) {
      throw new Error(
        "The extension's storage is inside this untrusted workspace. Trust it, or open a smaller folder.",
      );
    }
    const base = await this.findPython(signal);
    report("making a Python environment");
    await this.run(base, ["-m", "venv", "--clear", this.folder], signal);
    report("installing the server and its libraries");
    await this.run(this.python, ["-m", "pip", "install", "--no-input", "--disable-pip-version-check", wheel()], signal);
    writeFileSync(this.receipt, digest(wheel()));
  }

  private async findPython(signal: AbortSignal): Promise<string> {
    for (const python of PYTHONS.flatMap(onPath)) {
      if (
        await this.run(python, ["-c", SUITS], signal).then(
          () => true,
          () => false,
        )
      ) {
        return python;
      }
    }
    throw new Error("No Python 3.11 or later with venv is on the PATH. Install one, restart VS Code, and try again.");
  }

  private async run(python: string, args: string[], signal: AbortSignal): Promise<void> {
    this.log.info(`Running ${python} ${args.join(" ")}`);
    try {
      const { stdout } = await promisify(execFile)(python, ["-I", ...args], { ...processOptions(), signal });
      this.log.info(stdout);
    } catch (error) {
      this.log.warn(String(error));
      const cause = String(error).trim().split("\n").at(-1);
      throw new Error(`${cause} Check that pip can reach its package index, and try again.`, { cause: error });
    }
  }
}

function wheel(): string {
  return path.join(__dirname, readdirSync(__dirname).find((name) => name.endsWith(".whl")) ?? "realfix.whl");
}

function digest(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}
