// Keeps Streamlit's sidebar and the canvas in step, and says when the server is busy or away.

export class Host {
  constructor(status, channel) {
    Object.assign(this, { status, channel });
  }

  // Streamlit has run the page: see ../component.py.
  update(data, rerun) {
    const before = this.data;
    Object.assign(this, { data, rerun });
    if (data.visit !== before?.visit) this.channel.begin(data.channel, data.visit, data.applied);
    else if (data.sidebarEdits !== before.sidebarEdits) this.channel.send({ op: "refresh", merge: "refresh" });
    else this.show(this.channel.parts);
  }

  show({ about }) {
    if (!about || this.channel.edits.length) return;
    const change = about.inSidebar === this.data.inSidebar ? null : this.data.inSidebar + about.inSidebar;
    if (change && change !== this.asked) this.rerun();
    this.asked = change;
  }

  tell(news) {
    this.status.hidden = !news;
    if (!news) return;
    const [words, bar] = this.status.children;
    const text = news.task ?? this.data.words[news.word];
    if (words.textContent !== text) words.textContent = text;
    Object.assign(bar, { hidden: news.done === undefined, value: news.done ?? 0, ariaLabel: text });
  }
}
