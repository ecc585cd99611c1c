// Requests to the referee's computer.

const PATIENCE_MS = 9000;

/** The server's "no", with its reason in words. */
export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/** Post JSON and return the answer. Throws a Refusal, or another error if no answer came. */
export async function post(path, message, canceller = new AbortController()) {
  const timer = setTimeout(() => canceller.abort(), PATIENCE_MS);
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(message),
      signal: canceller.signal,
    });
    const answer = await response.json();
    if (!response.ok) throw new Refusal(response.status, answer.error);
    return answer;
  } finally {
    clearTimeout(timer);
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
