// A round trip to Python takes two frames of the screen before anything is drawn. So while a slider
// has the focus, the page holds the frames one step to either side. It lays such a frame over the
// widgets until Python's own answer is in them. `helpers/sliders/engine/ahead.py` is the other end.

export class FramesAhead {
  #frames = new Map(); // by position; null where Python could not draw it
  #asked;
  #shown;
  #last;
  #forward = 1;
  #model;
  #picture;
  #numbers = Object.assign(document.createElement("div"), { ariaHidden: "true" });

  // `model` is that of the numbers' widget, and `arrived` is called after each answer.
  constructor(model, picture, numbers, arrived) {
    this.#model = model;
    this.#picture = picture;
    this.#numbers.className = `${numbers.className} course-ahead`;
    numbers.after(this.#numbers);
    model.on("msg:custom", ({ position, numbers }, [jpeg]) => {
      if (position !== this.#asked) return;
      this.#asked = undefined;
      this.#frames.set(position, jpeg ? frame(jpeg, numbers) : null);
      arrived();
    });
  }

  // `indices` are the controls' own, and `drawn` is the position that the widgets hold. `slider` is
  // the one with the focus, as its number and its last index. Returns the position now in view.
  follow(indices, drawn, slider) {
    const position = indices.join();
    this.#show(position === drawn ? undefined : this.#frames.get(position));
    const inView = this.#shown ? position : drawn;
    const wanted = slider ? this.#neighbours(indices, slider) : [];
    const dropped = this.#keepOnly(slider || this.#shown ? [position, ...wanted] : []);
    if (!slider) this.#asked = undefined;

    // One request at a time, and none until Python has answered: a held key builds no backlog.
    const free = !this.#asked && drawn === position;
    const draw = free ? wanted.find((at) => !this.#frames.has(at)) : undefined;
    if (draw || (dropped && !slider)) this.#model.send({ draw, keep: [...this.#frames.keys()] });
    this.#asked ??= draw;
    return inView;
  }

  // The way that the slider last went comes first.
  #neighbours(indices, { number, last }) {
    const index = indices[number];
    this.#forward = Math.sign(index - this.#last?.[number]) || this.#forward;
    this.#last = indices;
    const steps = [index + this.#forward, index - this.#forward];
    return steps.filter((to) => 0 <= to && to <= last).map((to) => indices.with(number, to).join());
  }

  // Nothing outlives the focus, since the next cell that is run may change what the panel draws.
  #keepOnly(positions) {
    const unwanted = [...this.#frames].filter(([at]) => !positions.includes(at));
    for (const [at, frame] of unwanted) {
      if (frame) URL.revokeObjectURL(frame.image.src);
      this.#frames.delete(at);
    }
    return unwanted.length > 0;
  }

  // `srcset` wins over `src`, which stays the widget's.
  #show(frame) {
    if (frame === this.#shown) return;
    this.#shown = frame;
    if (frame) this.#picture.srcset = frame.image.src;
    else this.#picture.removeAttribute("srcset");
    this.#numbers.innerHTML = frame?.numbers ?? "";
  }
}

function frame(jpeg, numbers) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" }));
  // Decoding takes as long as a frame of the screen. It fails if the frame is dropped meanwhile.
  image.decode().catch(() => {});
  return { image, numbers };
}
