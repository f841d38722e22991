import { stringify } from 'yaml';
import type { Fields } from '../../base/json.js';

/** Kubernetes reads YAML 1.1, where `yes` and `on` need quotes. */
export const toYaml = (value: unknown): string => stringify(value, { version: '1.1', aliasDuplicateObjects: false });

export function blockOf(objects: Fields[]): string {
  const yaml = objects.map(toYaml).join('---\n');
  const fence = '`'.repeat(Math.max(3, ...(yaml.match(/`+/g) ?? []).map(({ length }) => length + 1)));
  return `${fence}yaml\n${yaml}${fence}\n`;
}
