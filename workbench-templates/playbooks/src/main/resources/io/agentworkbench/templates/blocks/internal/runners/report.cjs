// Loaded into every Node process of a check. Jest and Vitest have no variable that asks for a report.
const program = (process.argv[1] ?? '').replaceAll('\\', '/');
const file = require('node:path').join(__dirname, `${process.pid}.json`);
const chosen = pattern => process.argv.some(argument => pattern.test(argument));
const add = (...options) => {
  const end = process.argv.indexOf('--');
  process.argv.splice(end < 0 ? process.argv.length : end, 0, ...options);
};

if (require('node:worker_threads').isMainThread && !chosen(/^--(json|output-?[Ff]ile)/)) {
  if (/\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?)$/.test(program)) {
    add('--json', `--outputFile=${file}`);
  } else if (/\/(\.bin\/vitest|vitest\/vitest\.mjs)$/.test(program)) {
    add(...(chosen(/^--reporter/) ? [] : ['--reporter=default']), '--reporter=json', `--outputFile.json=${file}`);
  }
}
