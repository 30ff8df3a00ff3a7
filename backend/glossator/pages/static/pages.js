// What every page's script needs: building elements from text, and calling the server.

/** Strings among `children` become text nodes, never markup. Keys of `properties` with a hyphen are attributes. */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter((child) => child !== null && child !== undefined && child !== false));
  return node;
}

/** GET, or POST if there is a `body` (an object or FormData). Throws an Error whose message is for people. */
export async function call(url, { body, signal } = {}) {
  const headers = { Accept: "application/json" };
  if (body) headers["X-CSRF-Token"] = document.querySelector("meta[name=csrf-token]").content;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, reply;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", headers, body, signal });
    reply = await response.json();
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error(response ? `Glossator answered ${response.status}.` : "Glossator cannot be reached.");
  }
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}
