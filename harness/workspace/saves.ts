import { once } from 'node:events';
import { type FSWatcher, watch } from 'chokidar';
import { EnvironmentError, messageOf } from '../runtime/errors.js';
import { pathFrom } from './disk.js';
import { isSearched } from './find-files.js';
import { isWithin } from './workspace.js';

/** An editor's save is several events, and the file is whole only after the last. */
const QUIET_MS = 40;

/** Notes the files that change under a root. */
export class Saves {
  private paths = new Set<string>();
  private wake: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private failure: unknown;

  private constructor(private readonly watcher: FSWatcher) {}

  /** Resolves once every folder but the hidden ones and dependencies is watched. `named` are watched even if hidden. */
  static async watch(root: string, named: string[]): Promise<Saves> {
    const isNamed = (path: string): boolean =>
      named.some((each) => isWithin(path, each) && each !== '.') || named.some((each) => isWithin(each, path));
    const ignored = (full: string): boolean => {
      const path = pathFrom(root, full) ?? '.';
      return path !== '.' && !isNamed(path) && !path.split('/').every(isSearched);
    };
    const saves = new Saves(
      watch(root, { ignored, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true }),
    );
    saves.watcher.on('all', (_, full) => saves.note(pathFrom(root, full) ?? '.'));
    saves.watcher.on('error', (error) => {
      saves.failure = error;
      saves.wake?.();
    });
    await once(saves.watcher, 'ready').catch(() => {});
    return saves;
  }

  /** The paths that changed since the last call, once there are any or `signal` aborts. */
  async next(signal: AbortSignal): Promise<Set<string>> {
    if (!signal.aborted && !this.failure && (this.paths.size === 0 || this.timer)) {
      const stop = (): void => this.wake?.();
      signal.addEventListener('abort', stop);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      signal.removeEventListener('abort', stop);
    }
    if (this.failure) {
      const message = `cannot watch the files: ${messageOf(this.failure)}. Raise the limit on file watches, or set --root.`;
      throw new EnvironmentError('WATCH', message, { cause: this.failure });
    }
    const { paths } = this;
    this.paths = new Set();
    return paths;
  }

  private note(path: string): void {
    this.paths.add(path);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.wake?.();
    }, QUIET_MS);
  }
}
