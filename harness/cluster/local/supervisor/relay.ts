import { connect, type Server } from 'node:net';

/** Passes each connection on to a port of this network's loopback, or to a Unix socket, which any network can reach. */
export function relay(listener: Server, target: number | string): void {
  listener.on('connection', (outer) => {
    const inner =
      typeof target === 'string' ? connect(target) : connect({ host: '127.0.0.1', port: target, noDelay: true });
    outer.setNoDelay(true).pipe(inner).pipe(outer);
    outer.on('error', () => {}).on('close', () => inner.destroy());
    inner.on('error', () => outer.destroy());
  });
}
