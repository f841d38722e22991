import type { Fields } from '../../data/json.js';
import { Api } from '../../kube/api.js';
import { nameOf } from '../../kube/objects.js';
import type { Task } from '../../runtime/task.js';
import type { AddonPart, AddonSpec } from '../addon-spec.js';
import { getPrograms } from '../programs/programs.js';
import { type Booted, specsOf } from './boot.js';
import type { Control } from './control.js';
import { crdsOf } from './crd-bodies.js';
import { installCrds, startPart } from './parts.js';
import { bundlesOf } from './programs.js';

/** Starts the parts of add-ons that wait until a trial needs them. */
export class OnDemand {
  private readonly addons: AddonSpec[];
  private readonly starting = new Map<string, Promise<void>>();
  private allCrds: Promise<Fields[]> | undefined;

  constructor(
    private readonly booted: Booted,
    private readonly control: Control,
    private readonly task: Task,
  ) {
    this.addons = specsOf(booted);
  }

  crds(): Promise<Fields[]> {
    this.allCrds ??= crdsOf(this.addons, this.booted.programs);
    return this.allCrds;
  }

  /** Resolves once objects of the CRD can be sent, and are acted on. */
  async require(crd: string): Promise<void> {
    const names = Object.keys(this.booted.versions);
    for (const [index, { local }] of this.addons.entries()) {
      for (const part of local.parts.filter(({ startsFor }) => startsFor?.includes(crd))) {
        const started = this.starting.get(part.name) ?? this.start(names[index] ?? '', part);
        this.starting.set(part.name, started);
        await started;
      }
    }
  }

  private async start(addon: string, part: AddonPart): Promise<void> {
    const { booted, control, task } = this;
    if (booted.started.includes(part.name)) return;
    Object.assign(booted.programs, await getPrograms(bundlesOf(addon, [part], booted.options), booted.options, task));
    const end = new AbortController();
    const api = new Api(booted.access, AbortSignal.any([task.signal, control.failed, end.signal]), task.debug);
    try {
      await installCrds(
        api,
        (await this.crds()).filter((crd) => part.crds?.includes(nameOf(crd))),
      );
      await startPart({ api, control, folder: booted.folder, programs: booted.programs }, part);
      booted.started.push(part.name);
    } finally {
      end.abort();
    }
  }
}
