// The shapes that the static site's scripts share. Only the type checker reads this file.

/** How the start is going. A `word` is one under [starting] in ../text/en/static.toml. */
interface Starting extends News {
  size?: number;
}

/** What is on screen until the lab is live, and again if it stops: see starting.js. */
interface Cover {
  element: HTMLElement;
  show(news: Starting): void;
  fail(word: string): void;
}
declare const knnCover: Cover;

interface FromWorker {
  starting?: Starting;
  ready?: boolean;
  failure?: string;
  fetched?: boolean;
  /** The rest is about the message that came on this connection. */
  connection?: string;
  news?: News;
  answer?: string;
  unfetched?: boolean;
}

/** See ../hosts/static/site.py. */
declare const BUILD: { folder: string; files: string[] };
