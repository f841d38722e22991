import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import type { Operations } from './protocol.js';

/** A kubelet's readiness probe, from inside the cluster's network. Resolves to what is wrong, if anything. */
export async function probe({ port, path }: Operations['probe'][0]): Promise<string | undefined> {
  const target = { host: '127.0.0.1', port };
  const client = path ? get({ ...target, path }) : connect(target);
  client.on('error', () => {});
  try {
    const [response] = await once(client, path ? 'response' : 'connect', { signal: AbortSignal.timeout(1000) });
    return path && response.statusCode !== 200 ? `${path} answers ${response.statusCode}` : undefined;
  } catch {
    return `nothing answers on port ${port}`;
  } finally {
    client.destroy();
  }
}
