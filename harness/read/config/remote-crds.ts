import { isUrl } from '../reader/files.js';
import type { Config } from './schema.js';

export const remoteCrdsOf = ({ crds = [] }: Config): string[] => crds.filter(isUrl);
