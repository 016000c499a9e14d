import { execFile } from "node:child_process";

let queue = Promise.resolve();

// Send one moment to Eidos and resolve to its reply. Moments keep their order, and any failure is an empty reply.
function ask(event, payload) {
  const matcher = EIDOS.matchers[event];
  if (matcher && !new RegExp(matcher).test(payload.tool_name)) return Promise.resolve({});
  queue = queue.then(() => run({ hook_event_name: event, ...payload })).catch(() => ({}));
  return queue;
}

function run(payload) {
  const [program, ...words] = EIDOS.hook;
  return new Promise((resolve) => {
    const options = { timeout: EIDOS.timeout * 1000, windowsHide: true };
    const child = execFile(program, words, options, (_, printed) => resolve(printed));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  }).then((printed) => JSON.parse(printed || "{}") ?? {});
}
