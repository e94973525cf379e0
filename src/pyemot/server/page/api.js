// Calls the server. `explained` has a sentence for whatever is thrown, unless the call was aborted.

const UNREACHABLE = "The server cannot be reached. Is it still running?";
const CUT_OFF = "The connection to the server broke before the result came. Check that it is running, and try again.";

class ServerError extends Error {}

/** Any other error is a fault in this page's own script, and says so. */
export function explained(error) {
  if (error instanceof ServerError) return error.message;
  reportError(error);
  return `This page has a fault of its own, and the server is not to blame: ${error}`;
}

export function useKey(key) {
  sessionStorage.setItem("server-key", key);
}

const failWith = (sentence) => (error) => {
  throw error.name === "AbortError" ? error : new ServerError(sentence);
};

async function call(path, options) {
  const key = sessionStorage.getItem("server-key");
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const request = new Request(path, { ...options, headers }); // a fault in it is thrown here, and not by `fetch`
  const response = await fetch(request).catch(failWith(UNREACHABLE));
  if (response.status === 401) {
    dispatchEvent(new Event("keyneeded"));
    throw new ServerError("This server needs its key. Enter it at the top of the page.");
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => null); // a proxy answers in its own way
  throw new ServerError(body?.error?.message ?? `The request failed with HTTP status ${response.status}.`);
}

export async function get(path, signal) {
  return (await call(path, { signal })).json().catch(failWith(CUT_OFF));
}

export async function send(method, path, request) {
  return (await call(path, { method, body: request && JSON.stringify(request) })).json().catch(failWith(CUT_OFF));
}

/** Posts a request and returns its record. Until then, each event goes to the listener of its name. */
export async function follow(path, request, listeners, signal) {
  const response = await call(path, { method: "POST", body: JSON.stringify({ ...request, live: true }), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(failWith(CUT_OFF));
    if (done) throw new ServerError(CUT_OFF);
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "result") return JSON.parse(data);
      if (name === "error") throw new ServerError(JSON.parse(data).error.message);
      listeners[name]?.(JSON.parse(data));
    }
  }
}
