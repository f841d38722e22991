import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../harness/base/errors.js';
import { NotYet, waitFor } from '../../harness/base/wait.js';
import { closedAddress, type Listening, listen, sha256 } from './file-server.js';

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
const INDEX = 'application/vnd.oci.image.index.v1+json';

interface Descriptor {
  mediaType: string;
  digest: string;
  size: number;
}

/** The distribution project's registry, behind a front that asks for tokens and redirects blobs as ghcr.io does. */
export class Registry {
  /** Raise it to make every token issued so far expire. */
  epoch = 0;
  /** Paths that answer with other bytes than the registry holds. */
  tampered: RegExp | undefined;
  front!: Listening;
  /** Where blobs are redirected to. */
  storage!: Listening;
  stop!: () => Promise<void>;
  private backend = '';

  static async start(): Promise<Registry> {
    const registry = new Registry();
    const folder = await mkdtemp(join(tmpdir(), 'registry-'));
    registry.backend = await closedAddress();
    const addr = new URL(registry.backend).host;
    const config = { version: 0.1, storage: { filesystem: { rootdirectory: folder } }, http: { addr } };
    await writeFile(join(folder, 'config.yml'), JSON.stringify(config));
    const child = spawn('docker-registry', ['serve', join(folder, 'config.yml')], { stdio: 'ignore' });
    const exited = once(child, 'exit');
    registry.storage = await listen((incoming, response) => registry.forward(incoming, response));
    registry.front = await listen((incoming, response) => registry.guard(incoming, response));
    registry.stop = async () => {
      registry.front.close();
      registry.storage.close();
      child.kill();
      await exited;
      await rm(folder, { recursive: true });
    };
    const attempt = (): Promise<unknown> => fetch(`${registry.backend}/v2/`).catch((e) => new NotYet(messageOf(e)));
    await waitFor('the registry', attempt, { timeoutMs: 20_000 });
    return registry;
  }

  /** Layers by platform, such as "linux/amd64". */
  async pushImage(name: string, tag: string, platforms: Record<string, Buffer[]>): Promise<void> {
    const manifests = [];
    for (const [platform, layers] of Object.entries(platforms)) {
      const [os, architecture] = platform.split('/');
      const types = [
        'application/vnd.oci.image.config.v1+json',
        'application/vnd.oci.image.layer.v1.tar+gzip',
      ] as const;
      const pushed = await this.pushManifest(name, undefined, await this.manifestOf(name, types, layers));
      manifests.push({ ...pushed, platform: { os, architecture } });
    }
    await this.pushManifest(name, tag, { schemaVersion: 2, mediaType: INDEX, manifests });
  }

  async pushChart(name: string, tag: string, chart: Buffer): Promise<void> {
    const types = [
      'application/vnd.cncf.helm.config.v1+json',
      'application/vnd.cncf.helm.chart.content.v1.tar+gzip',
    ] as const;
    await this.pushManifest(name, tag, await this.manifestOf(name, types, [chart]));
  }

  private async manifestOf(name: string, [config, layer]: readonly [string, string], layers: Buffer[]) {
    return {
      schemaVersion: 2,
      mediaType: MANIFEST,
      config: await this.pushBlob(name, config, Buffer.from('{}')),
      layers: await Promise.all(layers.map((each) => this.pushBlob(name, layer, each))),
    };
  }

  private async pushBlob(name: string, mediaType: string, bytes: Buffer): Promise<Descriptor> {
    const { headers } = await fetch(`${this.backend}/v2/${name}/blobs/uploads/`, { method: 'POST' });
    const digest = `sha256:${sha256(bytes)}`;
    await put(`${headers.get('location')}&digest=${digest}`, 'application/octet-stream', bytes);
    return { mediaType, digest, size: bytes.length };
  }

  private async pushManifest<T extends { mediaType: string }>(
    name: string,
    tag: string | undefined,
    manifest: T,
  ): Promise<Descriptor> {
    const bytes = Buffer.from(JSON.stringify(manifest));
    const digest = `sha256:${sha256(bytes)}`;
    await put(`${this.backend}/v2/${name}/manifests/${tag ?? digest}`, manifest.mediaType, bytes);
    return { mediaType: manifest.mediaType, digest, size: bytes.length };
  }

  private guard(incoming: IncomingMessage, response: ServerResponse): void {
    const url = new URL(incoming.url ?? '', this.front.address);
    const [, name, kind] = /^\/v2\/(.+)\/(manifests|blobs|tags)\//.exec(url.pathname) ?? [];
    const scope = `repository:${name}:pull`;
    if (url.pathname === '/token' && url.searchParams.get('service') === 'front') {
      response.end(JSON.stringify({ token: `${this.epoch}:${url.searchParams.get('scope')}` }));
    } else if (incoming.headers.authorization !== `Bearer ${this.epoch}:${scope}`) {
      const challenge = `Bearer realm="${this.front.address}/token",service="front",scope="${scope}"`;
      response.writeHead(401, { 'www-authenticate': challenge }).end();
    } else if (kind === 'blobs') response.writeHead(307, { location: this.storage.address + url.pathname }).end();
    else this.forward(incoming, response);
  }

  private forward({ url = '', headers: { accept = '*/*' } }: IncomingMessage, response: ServerResponse): void {
    request(this.backend + url, { headers: { accept } }, (answer) => {
      const { 'content-length': _, ...headers } = answer.headers;
      response.writeHead(answer.statusCode ?? 500, headers);
      if (this.tampered?.test(url)) response.write(' ');
      answer.pipe(response);
    }).end();
  }
}

async function put(url: string, type: string, body: Buffer): Promise<void> {
  const response = await fetch(url, { method: 'PUT', headers: { 'content-type': type }, body: new Uint8Array(body) });
  if (!response.ok) throw new Error(`PUT ${url}: ${await response.text()}`);
}
