// A short sound, for a player who is looking at something else.

/** @type {AudioContext | undefined} */
let audio;

// Browsers allow sound only once the person has done something.
for (const kind of ['click', 'keydown']) {
  addEventListener(kind, () => (audio ??= new AudioContext()), { once: true });
}

export function chime() {
  if (!audio) return;
  const tone = new OscillatorNode(audio, { type: 'square', frequency: 660 });
  tone.connect(new GainNode(audio, { gain: 0.05 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.12);
}
