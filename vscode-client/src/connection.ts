// Starts, restarts and stops the server.
import { commands, EventEmitter, type LogOutputChannel, ProgressLocation, window } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  MessageType,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import type { Environment } from "./environment";
import { findServer, type ServerProgram } from "./findServer";
import { causeOf, notify, RESTART, SET_UP, SETTINGS, SHOW_LOG } from "./notices";
import { messageNotification, type Overview, overviewNotification } from "./protocol";
import { serverSettings } from "./settings";
import { processOptions } from "./trust";

// The server picks what it assesses from these.
const FILES = "**/*.{java,patch,diff,xml,gradle,kts,properties,config,toml}";

export class Connection {
  /** `undefined` while no server runs. */
  overview?: Overview;
  private readonly changed = new EventEmitter<Overview | undefined>();
  readonly onDidChange = this.changed.event;
  private client?: LanguageClient;
  private queue = Promise.resolve();
  private restartWaits = false;

  constructor(
    private readonly environment: Environment,
    private readonly log: LogOutputChannel,
    private readonly executeCommand: Middleware["executeCommand"],
  ) {}

  /** Calls that come while one is waiting its turn share it. */
  restart(): Promise<void> {
    if (this.restartWaits) {
      return this.queue;
    }
    this.restartWaits = true;
    return this.enqueue(async () => {
      this.restartWaits = false;
      await this.stop();
      await this.start();
    });
  }

  setUp(): Promise<void> {
    return this.enqueue(async () => {
      await this.stop();
      const options = { location: ProgressLocation.Notification, title: "realfix", cancellable: true };
      await window.withProgress(options, async (progress, token) => {
        const abort = new AbortController();
        token.onCancellationRequested(() => abort.abort());
        try {
          await this.environment.create((message) => progress.report({ message }), abort.signal);
        } catch (error) {
          if (!abort.signal.aborted) {
            notify(MessageType.Error, `realfix could not be set up. ${causeOf(error)}`, SET_UP, SHOW_LOG);
          }
        }
      });
      await this.start({ offerSetUp: false });
    });
  }

  async sendSettings(): Promise<void> {
    const settings = { realfix: serverSettings() };
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.lose();
    await client?.dispose().catch((error: unknown) => this.log.warn(causeOf(error)));
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.queue = this.queue.then(step).catch((error: unknown) => {
      this.log.error(causeOf(error));
      notify(MessageType.Error, `realfix: ${causeOf(error)}`, SETTINGS, SHOW_LOG);
    });
    return this.queue;
  }

  private async start({ offerSetUp } = { offerSetUp: true }): Promise<void> {
    const program = findServer(this.environment);
    if (!program) {
      this.log.info("No server is named by realfix.server, on the PATH, or in the extension's own environment.");
      if (offerSetUp) {
        const offer = "realfix needs its server. Set it up? This takes Python 3.11 or later, and downloads libraries.";
        notify(MessageType.Info, offer, SET_UP, SETTINGS);
      }
      return;
    }
    this.log.info(`Starting ${program.command}, from ${program.origin}.`);
    const client = this.createClient(program);
    client.onNotification(overviewNotification, (overview) => this.show(overview));
    client.onNotification(messageNotification, ({ type, message }) => notify(type, message));
    try {
      await client.start();
    } catch (error) {
      const advice = "The log has its output. Reinstall it, or name another in the setting realfix.server.";
      throw new Error(`${program.command} did not start. ${advice}`, { cause: error });
    }
    this.client = client;
  }

  private createClient({ command, args }: ServerProgram): LanguageClient {
    const client: LanguageClient = new LanguageClient(
      "realfix",
      { command, args, options: processOptions() },
      {
        documentSelector: [
          { scheme: "file", pattern: FILES },
          { scheme: "untitled", language: "diff" },
        ],
        initializationOptions: { ...serverSettings(), panel: true },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: { executeCommand: this.executeCommand },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (this.client === client) {
              this.lose();
              notify(MessageType.Error, "The realfix server has stopped. The log may say why.", RESTART, SHOW_LOG);
            }
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    return client;
  }

  private lose(): void {
    this.client = undefined;
    this.show(undefined);
  }

  private show(overview: Overview | undefined): void {
    this.overview = overview;
    void commands.executeCommand("setContext", "realfix.state", overview ? "running" : "stopped");
    this.changed.fire(overview);
  }
}
