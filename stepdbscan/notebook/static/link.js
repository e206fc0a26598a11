// Requests to the kernel. One is in flight at a time, and a request replaces the last that waits if
// their keys are the same, so holding a key or dragging a point builds no backlog. It never passes
// a request of another key, or Undo would take back the wrong action.

const PATIENCE = 4000;

class Link {
  // `silent(true)` says that the kernel is slow to reply, and `silent(false)` that it has replied.
  constructor(model, silent) {
    Object.assign(this, { model, silent, waiting: [] });
  }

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
    this.timer = setTimeout(() => this.silent(true), PATIENCE);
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
