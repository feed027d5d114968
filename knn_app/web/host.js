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
    if (about && !this.channel.edits.length) this.follow(about.inSidebar);
  }

  // Asks once for each change, so that a rerun which changes nothing does not lead to another.
  follow(inSidebar) {
    const change = inSidebar === this.data.inSidebar ? null : `${this.data.inSidebar} to ${inSidebar}`;
    if (change && change !== this.changeAskedFor) this.rerun();
    this.changeAskedFor = change;
  }

  tell(news) {
    this.status.hidden = !news;
    if (!news) return;
    if (news.inSidebar) this.follow(news.inSidebar);
    const [words, bar] = this.status.children;
    const text = news.task ?? this.data.words[news.word];
    if (words.textContent !== text) words.textContent = text;
    Object.assign(bar, { hidden: news.done === undefined, value: news.done ?? 0, ariaLabel: text });
  }
}
