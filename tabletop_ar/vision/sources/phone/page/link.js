// Talks to the laptop. The token after the # in the address says which camera this phone is.

const SLOWEST_MS = 8000;

/** The laptop said no. With `final`, trying again cannot help. */
export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.final = [401, 403, 409].includes(status);
  }
}

export class Link {
  token = location.hash.slice(1);
  sender = "";
  name = "Camera";

  /** Send a frame. Gives the framing that the laptop last worked out. */
  async send(jpeg) {
    if (!this.sender) ({ sender: this.sender, name: this.name } = await this.post("api/start"));
    return this.post("api/frame", jpeg);
  }

  async post(path, body) {
    const headers = { Authorization: `Bearer ${encodeURIComponent(this.token)}`, "X-Sender": this.sender };
    const answer = await fetch(path, { method: "POST", headers, body, signal: AbortSignal.timeout?.(SLOWEST_MS) });
    const data = await answer.json();
    if (!answer.ok) throw new Refusal(answer.status, data.error);
    return data;
  }
}
