// The queue of requests to the kernel. One is in flight at a time. A new request replaces the last
// one in the queue if they have the same key, so holding a key or dragging a point builds no
// backlog. Requests are never reordered, or Undo would take back the wrong action.

const SLOW_REPLY_MS = 4000;

class KernelLink {
  // `silent(true)` says that the kernel is slow to reply, and `silent(false)` that it has replied.
  constructor(model, silent) {
    Object.assign(this, { model, silent, waiting: [] });
  }

  // Resolves to the kernel's reply, or to {} if a later request replaced this one. A stroke or a
  // zoom that is replaced hands on its path, so that no part of the movement is lost.
  ask(request, key = request.kind) {
    return new Promise((resolve) => {
      const older = this.waiting.at(-1)?.key === key ? this.waiting.pop() : null;
      if (older?.request.path) request.path = [...older.request.path, ...request.path];
      older?.resolve({});
      this.waiting.push({ key, request, resolve });
      this.sendNext();
    });
  }

  sendNext() {
    if (this.inFlight || !this.waiting.length) return;
    const next = this.waiting.shift();
    this.inFlight = { ...next, id: Math.random() };
    this.timer = setTimeout(() => this.silent(true), SLOW_REPLY_MS);
    this.model.send({ ...next.request, id: this.inFlight.id });
  }

  replied(reply) {
    if (reply.to !== this.inFlight?.id) return;
    clearTimeout(this.timer);
    this.silent(false);
    this.inFlight.resolve(reply);
    this.inFlight = null;
    this.sendNext();
  }
}
