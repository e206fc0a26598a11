"""The player in the browser: what a saved page and the notebook's live stepper have in common.

Python draws every pixel and words every caption. The browser shows pictures and handles keys, and
knows nothing of any algorithm. Python gives it three things:

- A *manifest* for each film (`manifest.py`), with the steps, landmarks, quiz questions, the words
  on the controls and where each point is drawn.
- The pixels of each frame, as changes to the frame before.
- A *description* of each frame (`descriptions.py`), with its caption and the points whose label or
  role changed. The tooltips and notes are made from these.

The controls (`static/player.js`) ask a *source* for a place in the film. A place is a `position`
among the steps on offer, perhaps with an `aside` (an event within the step, or a question before
it) or a `share` (how far the motion into the step has come). There are two sources.

A saved page (`page.py`, `static/page.js`) has all three recorded in the file, so it sends nothing.
A lesson's steps are the ends of its beats, and its page also has a clip of each beat's motion
(`lesson_clips.py`, `static/clips.js`).

The live stepper (`notebook/stepper.py`, `notebook/static/widget.js`) asks the kernel. Each view has
one request in flight. The kernel answers with a `manifest` message if the run has changed, then a
`frame` message if the picture has, and always ends with one `reply`, which may carry an `error`.

    Request   Sent when                        The kernel sends before its reply
    refresh   a view opens or missed a frame   a whole frame, and a manifest if the view's is old
    go        the user steps or plays          a frame
    rerun     a control changes                a manifest and a whole frame
    stroke    a tool is dragged                the same, or only a frame if no point changed
    edit      a tool is picked, Undo, Clear    likewise
    cut       a chart's cut is dragged         likewise, or only a frame if the cut is a step
    zoom      the user zooms or pans           a frame, with the points in sight once it rests
    outcome   a point is clicked               nothing; the reply has the step and the reason
    idle      no frame has come for a moment   nothing; it renews the notebook's saved picture

Each run has an `edition` number, and its frames have `serial` numbers. The kernel ignores a `go`
for an old edition. A view that finds a gap in the serials cannot apply the changes, and asks for a
`refresh`. Calls from a cell, such as `stepper.next()`, send the same messages without a request.
"""
