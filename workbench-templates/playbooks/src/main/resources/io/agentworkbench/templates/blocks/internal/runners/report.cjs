// Loaded into every Node process of a check. Jest and Vitest have no variable that asks for a report.
const fs = require('node:fs');
const program = (process.argv[1] ?? '').replaceAll('\\', '/');
const file = require('node:path').join(__dirname, `${process.pid}.json`);
const chosen = pattern => process.argv.some(argument => pattern.test(argument));
const add = (...options) => {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options);
};

// Vitest's options replace the reporters of its configuration, which may write files that the check needs.
const reportsToFiles = () => fs.readdirSync('.', { withFileTypes: true })
  .filter(entry => entry.isFile() && /^vite(st)?\.config\./.test(entry.name))
  .some(entry => /outputFile|reporters[^\]]*(junit|json|html|blob|new |\/)/.test(fs.readFileSync(entry.name, 'utf8')));

const jest = /\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?)$/.test(program);
const vitest = /\/(\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program);
// A runner that a test starts reports on that test's samples, which may be meant to fail.
if ((jest || vitest) && require('node:worker_threads').isMainThread && process.env.WORKBENCH_RUNNER !== __dirname) {
  process.env.WORKBENCH_RUNNER = __dirname;
  const asIs = chosen(/^--(json|output-?[Ff]ile|list-?[Tt]ests|show-?[Cc]onfig|reporter=json|version|help)/);
  if (jest && !asIs) {
    add('--json', `--outputFile=${file}`);
  } else if (!asIs && !/^(bench|list|init)$/.test(process.argv[2]) && !reportsToFiles()) {
    add(...(chosen(/^--reporter/) ? [] : ['--reporter=default']), '--reporter=json', `--outputFile.json=${file}`);
  }
}
