import type { Environment } from "./environment";
import { isProgram, onPath } from "./programs";
import { pathSetting } from "./settings";

export interface ServerProgram {
  command: string;
  args: string[];
  origin: string;
}

/** The setting, then the PATH, then the extension's own environment. */
export function findServer(environment: Environment): ServerProgram | undefined {
  const chosen = pathSetting("server");
  if (chosen) {
    if (!isProgram(chosen)) {
      throw new Error(`The setting realfix.server names ${chosen}, which is not a program. Correct or clear it.`);
    }
    return { command: chosen, args: ["serve"], origin: "the setting realfix.server" };
  }
  const [installed] = onPath("realfix");
  if (installed) {
    return { command: installed, args: ["serve"], origin: "the PATH" };
  }
  return environment.isReady
    ? { command: environment.python, args: ["-I", "-m", "realfix", "serve"], origin: "its own environment" }
    : undefined;
}
