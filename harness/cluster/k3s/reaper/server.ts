import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { K3sContainer } from '@testcontainers/k3s';
import { EnvironmentError, messageOf } from '../../../base/errors.js';
import { numberAt } from '../../../base/json.js';
import { isLoopback } from '../../programs/releases/loopback.js';
import { type Engine, keeperId } from './engine.js';
import { KEEPER_LABEL, type Order, type ReaperMessage } from './protocol.js';

const API_PORT = 6443;
const POLL_MS = 250;

/** The k3s module publishes two ports on every interface. This publishes the API alone, on loopback. */
export class K3sServer extends K3sContainer {
  private markMade = (): void => {};
  /** Resolves when no request to make the container is in flight. */
  readonly made = new Promise<void>((resolve) => {
    this.markMade = resolve;
  });
  private exit: Promise<number | undefined> | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly name: string,
    { image, command }: NonNullable<Order['start']>,
    private readonly report: (report: ReaperMessage) => void,
  ) {
    super(image);
    this.exposedPorts = [API_PORT];
    this.createOpts.ExposedPorts = { [`${API_PORT}/tcp`]: {} };
    this.hostConfig.PortBindings = { [`${API_PORT}/tcp`]: [{ HostIp: '127.0.0.1', HostPort: '0' }] };
    // In the host's cgroups, as the module has it, this kubelet would remove the pods of any other, and fail on OrbStack.
    Object.assign(this.hostConfig, { CgroupnsMode: 'private', Binds: [] });
    this.withName(name)
      .withCommand(command)
      .withLabels({ [KEEPER_LABEL]: keeperId() })
      .withEnvironment(proxyForPulls(process.env))
      // The reaper cleans up. testcontainers' own reaper, Ryuk, would take orders on a port of every interface.
      .withAutoCleanup(false);
  }

  /** Runs k3s to its end. Resolves to its exit code, or to undefined when the engine is lost. */
  async run(): Promise<number | undefined> {
    try {
      const started = await Promise.race([this.start().finally(this.markMade), this.diesAtOnce()]);
      if (started) this.report({ type: 'started', kubeconfig: started.getKubeConfig() });
    } catch (cause) {
      const said = messageOf(cause).trim();
      if (!this.exit) {
        const advice = 'k3s needs an engine that allows privileged containers.';
        throw new EnvironmentError('ENGINE_REFUSED', `the container engine did not start k3s: ${said}\n${advice}`);
      }
      if (!said.startsWith('Log stream ended')) throw new EnvironmentError('START', `k3s did not get ready: ${said}`);
    }
    return this.follow();
  }

  protected override async containerCreated(): Promise<void> {
    this.markMade();
  }

  protected override async containerStarting(): Promise<void> {
    void this.follow();
  }

  /** testcontainers would wait 10 s for the ports of a dead container, and then blame the ports. */
  private async diesAtOnce(): Promise<undefined> {
    for (await this.made; !this.exit; await sleep(POLL_MS)) {
      const found = await this.engine.container
        .getById(this.name)
        .inspect()
        .catch(() => undefined);
      if (found?.State.Status === 'exited') return undefined;
    }
    // It runs, so `start` will tell the rest.
    return new Promise(() => {});
  }

  /** Reports the whole log, and then resolves to the exit code. */
  private follow(): Promise<number | undefined> {
    const container = this.engine.container.getById(this.name);
    const relayLog = async (): Promise<void> => {
      const stream = await this.engine.container.logs(container);
      await finished(stream.on('data', (text: string) => this.report({ type: 'log', text })));
    };
    this.exit ??= Promise.all([container.wait(), relayLog()]).then(
      ([status]) => numberAt(status, 'StatusCode'),
      () => undefined,
    );
    return this.exit;
  }
}

/** k3s hands variables with this prefix to its containerd alone. A proxy on our loopback is out of its reach. */
export function proxyForPulls(env: NodeJS.ProcessEnv): Record<string, string> {
  const settings = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => {
    const value = env[name.toLowerCase()] ?? env[name];
    const url = name === 'NO_PROXY' ? null : URL.parse(value ?? '');
    return value && !(url && isLoopback(url)) ? [[`CONTAINERD_${name}`, value]] : [];
  });
  return Object.fromEntries(settings);
}
