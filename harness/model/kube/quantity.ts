const SCALES: Record<string, number> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  '': 1,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

/** ResourceList by resource name, in cores, bytes and devices. */
export type ResourceList = Record<string, number>;

/** Undefined for what is not a Kubernetes quantity. */
export function parseQuantity(quantity: unknown): number | undefined {
  const [, digits, suffix = ''] =
    /^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)([numk]|[KMGTPE]i?)?$/.exec(String(quantity)) ?? [];
  const scale = SCALES[suffix];
  return digits === undefined || scale === undefined ? undefined : Number(digits) * scale;
}

export function resourceListOf(quantities: Record<string, unknown>): ResourceList {
  return Object.fromEntries(Object.entries(quantities).map(([name, each]) => [name, parseQuantity(each) ?? 0]));
}

export function combine(all: ResourceList[], join: (a: number, b: number) => number = (a, b) => a + b): ResourceList {
  const total = new Map<string, number>();
  for (const [name, amount] of all.flatMap(Object.entries<number>)) total.set(name, join(total.get(name) ?? 0, amount));
  return Object.fromEntries(total);
}

export function covers(have: ResourceList, want: ResourceList): boolean {
  return Object.entries(want).every(([name, amount]) => amount <= (have[name] ?? 0));
}
