// The shapes that the modules' JSDoc comments name. Only the type checker reads this file.

/** A place in the plane, or a position in pixels. */
type Pair = number[];

/** See ../session/edits.py. Waiting edits with the same `merge` replace each other. */
interface Edit {
  op: string;
  merge?: string;
  [field: string]: any;
}
type Numbered = Edit & { id: number };

interface Kind {
  stored: boolean;
  passive: boolean;
  interrupts: boolean | string[];
  alone: boolean;
}

/** See ../hosts/assets.py. */
interface AboutTheEngine {
  kinds: Record<string, Kind>;
  words: Record<string, Record<string, string>>;
}

/** See ../pages/frame_maker.py. */
interface About {
  k: number;
  points: number;
  queries: Pair[];
  active: number;
  names: string[];
  figures: string[];
  tool: string;
  label: number;
  snap: boolean;
  pared: boolean;
  limit: number;
  lang: string;
  present: boolean;
  early: boolean;
}
interface Parts {
  about: About;
  [name: string]: any;
}

/** See ../engine.py. */
interface Reply {
  applied: number;
  parts?: Partial<Parts>;
  gone?: string[];
  failed?: boolean;
}

/** Long work, or the name of one of the engine's `words`. */
interface News {
  task?: string;
  done?: number;
  word?: string;
}

/** What carries messages to the engine and its replies back. */
interface Transport {
  /** Connects, and goes on connecting whenever the connection is lost. */
  open(listener: TransportListener): void;
  /** One message at a time, and only while connected. */
  send(message: string): void;
  /** Makes the engine drop the frame that it is working on. */
  interrupt(): void;
}
interface TransportListener {
  /** Any message that was unanswered is lost, and the next reply has every part. */
  connected(): void;
  disconnected(word?: string): void;
  progress(news: News): void;
  reply(reply: Reply): void;
  /** The engine does not know this visit, as after a restart. */
  forgotten(): void;
  /** The engine cannot read the edit with this number. */
  refused(id: number): void;
}

/** The link that a host wants opened in place of the page's address, and a short name for it. */
interface Start {
  link: string;
  name: string;
}

interface Drawn {
  row: number;
  label: number;
  spot: Pair;
}

/** What a press on the plot does: see tools.js. */
interface Action {
  tap?: () => void;
  drag(to: Pair, live: boolean): void;
  carries?: string | Node;
  startsOnHold?: boolean;
}

declare const Plotly: {
  react(graph: HTMLElement, data: unknown, layout: unknown, config: unknown): Promise<void>;
  purge(graph: HTMLElement): void;
  toImage(figure: unknown, options: unknown): Promise<string>;
};
