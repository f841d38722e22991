import { createHash } from 'node:crypto';
import { listAt, stringAt } from '../../../base/json.js';
import type { Task } from '../../../base/task.js';
import { download, getDocument, requireHash } from './download.js';
import { DownloadError } from './http.js';

/** A registry answers 404 when the client does not name the type that it has. */
const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

const CHART_TYPES = ['application/vnd.cncf.helm.chart.content.v1.tar+gzip', 'application/tar+gzip'];

/** One repository of a registry or its mirror, read anonymously. */
export class Repository {
  private readonly root: URL;
  private readonly name: string;
  private credentials: Record<string, string> = {};

  constructor(
    name: string,
    private readonly task: Task,
    base: URL,
    /** Given for a registry that is not trusted. */
    private readonly hosts?: string[],
  ) {
    // A mirror's path comes before the repository's name, as it does in an image reference.
    this.name = `${base.pathname.slice(1)}${name}`;
    this.root = new URL(`/v2/${this.name}/`, base);
  }

  /** The digests of a Linux image's layers, lowest first. */
  async imageLayers(tag: string, architecture: string): Promise<string[]> {
    let manifest = await this.manifest(tag);
    const choices = listAt(manifest, 'manifests');
    if (choices.length > 0) {
      const choice = choices.find(
        (each) =>
          stringAt(each, 'platform', 'os') === 'linux' && stringAt(each, 'platform', 'architecture') === architecture,
      );
      if (!choice) throw new DownloadError(this.manifestUrl(tag), `it has no image for linux/${architecture}`);
      manifest = await this.manifest(this.digestOf(choice, tag));
    }
    return listAt(manifest, 'layers').map((layer) => this.digestOf(layer, tag));
  }

  /** Saves a Helm chart, which is a .tgz. */
  async saveChart(version: string, file: string): Promise<void> {
    await this.saveBlob(await this.chartDigest(version), file);
  }

  async chartDigest(version: string): Promise<string> {
    // A tag cannot hold "+", so Helm writes "_".
    const tag = version.replace('+', '_');
    const layer = listAt(await this.manifest(tag), 'layers').find((each) =>
      CHART_TYPES.includes(stringAt(each, 'mediaType') ?? ''),
    );
    if (!layer) throw new DownloadError(this.manifestUrl(tag), 'it is not a Helm chart');
    return this.digestOf(layer, tag);
  }

  async tags(): Promise<string[]> {
    return listAt(parseJson(this.root, await this.read('tags/list')), 'tags').map(String);
  }

  async read(path: string, maxBytes?: number): Promise<Buffer> {
    const limits = { maxBytes, hosts: this.hosts };
    return (await this.authorized((headers) => getDocument(new URL(path, this.root), headers, this.task, limits)))
      .bytes;
  }

  saveBlob(digest: string, file: string): Promise<void> {
    const blob = { url: new URL(`blobs/${digest}`, this.root), sha256: hashIn(digest), label: this.name };
    return this.authorized((headers) => download({ ...blob, headers }, file, this.task));
  }

  private manifestUrl(reference: string): URL {
    return new URL(`manifests/${reference}`, this.root);
  }

  private async manifest(reference: string): Promise<unknown> {
    const url = this.manifestUrl(reference);
    const { headers, bytes } = await this.authorized((credentials) =>
      getDocument(url, { ...credentials, accept: MANIFEST_TYPES }, this.task, { hosts: this.hosts }),
    );
    const digest = [reference, String(headers['docker-content-digest'])].find((each) => each.startsWith('sha256:'));
    if (digest) requireHash(url, createHash('sha256').update(bytes).digest('hex'), hashIn(digest));
    return parseJson(url, bytes);
  }

  private digestOf(descriptor: unknown, tag: string): string {
    const digest = stringAt(descriptor, 'digest') ?? '';
    if (/^sha256:[\da-f]{64}$/.test(digest)) return digest;
    throw new DownloadError(this.manifestUrl(tag), 'it has an entry with no SHA-256 digest');
  }

  /** A token states no lifetime, so any request may be the one that needs a new one. */
  private async authorized<T>(call: (credentials: Record<string, string>) => Promise<T>): Promise<T> {
    try {
      return await call(this.credentials);
    } catch (error) {
      const refusal = error instanceof DownloadError ? error.refusal : undefined;
      const challenge = refusal?.status === 401 ? String(refusal.headers['www-authenticate']) : '';
      const field = (name: string): string => new RegExp(`^Bearer.*\\b${name}="(.*?)"`, 'i').exec(challenge)?.[1] ?? '';
      const url = URL.parse(field('realm'));
      if (!url) throw error;
      if (field('service')) url.searchParams.set('service', field('service'));
      url.searchParams.set('scope', `repository:${this.name}:pull`);
      const grant = parseJson(url, (await getDocument(url, {}, this.task, { hosts: this.hosts })).bytes);
      this.credentials = { authorization: `Bearer ${stringAt(grant, 'token') ?? stringAt(grant, 'access_token')}` };
      return call(this.credentials);
    }
  }
}

const hashIn = (digest: string): string => digest.slice('sha256:'.length);

function parseJson(url: URL, bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new DownloadError(url, 'the answer is not JSON');
  }
}
