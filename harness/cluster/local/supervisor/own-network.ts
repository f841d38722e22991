// Runs a program in a new network namespace, with a relay out to the API server and one in to its port.
import { execFileSync, spawn } from 'node:child_process';
import { createServer } from 'node:net';
import { relay } from './relay.js';

const [settings = '', command = '', ...args] = process.argv.slice(2);
const { ip, apiPort, toApi, toProgram, port } = JSON.parse(settings);

execFileSync(ip, ['link', 'set', 'lo', 'up']);
relay(createServer().listen(apiPort, '127.0.0.1'), toApi);
relay(createServer().listen(toProgram), port);
spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
