// Calls the server. Whatever goes wrong is thrown with a sentence for a person, unless the call was aborted.

const UNREACHABLE = "The server cannot be reached. Is it still running?";
const CUT_OFF = "The connection to the server broke before the result came. Check that it is running, and try again.";

export function useKey(key) {
  sessionStorage.key = key;
}

const failWith = (sentence) => (error) => {
  throw error.name === "AbortError" ? error : new Error(sentence);
};

async function call(path, options) {
  const headers = { "Content-Type": "application/json" };
  if (sessionStorage.key) headers.Authorization = `Bearer ${sessionStorage.key}`;
  const response = await fetch(path, { ...options, headers }).catch(failWith(UNREACHABLE));
  if (response.status === 401) {
    dispatchEvent(new Event("keyneeded"));
    throw new Error("This server needs its key. Enter it at the top of the page.");
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => null); // a proxy answers in its own way
  throw new Error(body?.error?.message ?? `The request failed with HTTP status ${response.status}.`);
}

export async function get(path, signal) {
  return (await call(path, { signal })).json().catch(failWith(CUT_OFF));
}

/** Posts a request and returns its record. Until then, each event goes to the listener of its name. */
export async function follow(path, request, listeners, signal) {
  const response = await call(path, { method: "POST", body: JSON.stringify({ ...request, live: true }), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(failWith(CUT_OFF));
    if (done) throw new Error(CUT_OFF);
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name === "result") return JSON.parse(data);
      if (name === "error") throw new Error(JSON.parse(data).error.message);
      listeners[name]?.(JSON.parse(data));
    }
  }
}
