export { parseKubectl } from '../shell/kubectl.js';
