// Bundles the command as dist/cli.js. Node takes longer to load hundreds of small modules than a warm cluster to answer.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const CHUNK = 'cli-chunk-';
for (const name of readdirSync('dist').filter((each) => each.startsWith(CHUNK))) rmSync(`dist/${name}`);

const { output } = await build({
  input: 'dist/commands/cli.js',
  platform: 'node',
  // These are loaded only to get programs or to write an archive.
  external: [/testcontainers/, 'proper-lockfile', 'tar', 'undici'],
  output: { dir: 'dist', chunkFileNames: `${CHUNK}[name].js` },
});

const modules = output
  .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
  .map((id) => id.replaceAll('\\', '/'));
const packages = new Set(modules.flatMap((id) => /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id) ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  );
});
writeFileSync('dist/bundled-licenses.txt', notices.join(`\n${'-'.repeat(80)}\n`));
