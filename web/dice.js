// Works out every die of the page's record again, as docs/dice.md describes. It shares no code with the judge.
// A plain script, not a module, for a browser loads no modules from file://.
"use strict";

(() => {
  const SCHEME = "galloper/1";
  const THROWS_IN_A_ROUND = 10000;

  /** A false entry. `kind` names the page's words for it. */
  class Fault extends Error {
    /**
     * @param {string} kind
     * @param {string} [expected]
     */
    constructor(kind, expected = "") {
      super(kind);
      this.kind = kind;
      this.expected = expected;
    }
  }

  /** @param {string} text */
  const utf8 = (text) => new TextEncoder().encode(text);

  /** @param {string} hex */
  const bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

  /** @param {string} text */
  async function sha(text) {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", utf8(text)));
    return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /**
   * The ChaCha20 stream of RFC 8439, with a zero nonce. Browsers have none of their own.
   * @param {string} seed
   * @returns {Generator<number, never>}
   */
  function* chacha(seed) {
    const start = new Uint32Array(16);
    const words = new DataView(Uint8Array.of(...utf8("expand 32-byte k"), ...bytes(seed)).buffer);
    for (let word = 0; word < 12; word++) start[word] = words.getUint32(4 * word, true);
    for (; ; start[12]++) {
      const x = start.slice();
      /** @type {(a: number, b: number, d: number, bits: number) => void} */
      const stir = (a, b, d, bits) => {
        x[a] += x[b];
        x[d] ^= x[a];
        x[d] = (x[d] << bits) | (x[d] >>> (32 - bits));
      };
      for (let round = 0; round < 20; round++) {
        for (let a = 0; a < 4; a++) {
          // Columns, then diagonals.
          const [b, c, d] = [1, 2, 3].map((row) => 4 * row + ((a + row * (round % 2)) % 4));
          stir(a, b, d, 16);
          stir(c, d, b, 12);
          stir(a, b, d, 8);
          stir(c, d, b, 7);
        }
      }
      for (let byte = 0; byte < 64; byte++) yield ((x[byte >> 2] + start[byte >> 2]) >>> (8 * (byte % 4))) & 255;
    }
  }

  /**
   * The dice as they should be written, given which were thrown.
   * @param {string} seed
   * @param {string} written such as "d6 [4 2] d20 [17]"
   */
  function throwAgain(seed, written) {
    const stream = chacha(seed);
    const runs = Array.from(written.matchAll(/d(\d+) \[([\d ]+)\]/g), ([, size, faces]) => {
      const sides = Number(size);
      if (sides < 1 || sides > 256) throw new Fault("unreadable");
      const roll = () => {
        for (;;) {
          const byte = stream.next().value;
          if (byte < 256 - (256 % sides)) return (byte % sides) + 1;
        }
      };
      return { sides, faces: faces.split(" ").map(roll) };
    });
    return {
      text: runs.map(({ sides, faces }) => `d${sides} [${faces.join(" ")}]`).join(" "),
      count: runs.reduce((count, { faces }) => count + faces.length, 0),
    };
  }

  /** One set of chains, from their commitments to their last links. */
  class Round {
    /** @param {string} id */
    constructor(id) {
      this.id = id;
      this.commitment = "";
      /** The last link of an umpire's secret throws, or their commitment. */
      this.screen = "";
      this.secretThrows = 0;
      /** @type {Map<number, string>} */
      this.commits = new Map();
      /** @type {Map<number, string>} */
      this.salts = new Map();
      this.genesis = "";
      /** @type {string[]} */
      this.links = [];
      this.throws = 0;
    }

    /** @param {string} genesis */
    async begin(genesis) {
      if (this.genesis || !this.commitment) throw new Fault("order");
      /** @param {Map<number, string>} given */
      const byPlayer = (given) => [...given].sort(([a], [b]) => a - b).map(([, hash]) => hash);
      this.links = [this.commitment, ...byPlayer(this.commits)];
      const commitments = [this.commitment, this.screen, ...byPlayer(this.commits)].filter(Boolean);
      this.genesis = await sha([SCHEME, "genesis", this.id, ...commitments, ...byPlayer(this.salts)].join(" "));
      if (genesis !== this.genesis) throw new Fault("genesis", this.genesis);
    }

    /**
     * @param {string} value what follows "Throw: " or "Screened: "
     * @param {boolean} isSecret
     * @returns {Promise<number>} how many dice it has
     */
    async check(value, isSecret) {
      const [written, ...links] = value.split(" link ");
      const [n, ...dice] = written.split(" ");
      if (!this.genesis || n !== String(isSecret ? ++this.secretThrows : ++this.throws)) throw new Fault("order");
      const previous = isSecret ? this.screen : this.links.join();
      if ((await Promise.all(links.map(sha))).join() !== previous) throw new Fault("link");
      if (isSecret) this.screen = links[0];
      else this.links = links;
      const seed = await sha([SCHEME, isSecret ? "secret" : "throw", this.genesis, n, ...links].join(" "));
      const fallen = throwAgain(seed, dice.join(" "));
      if (fallen.text !== dice.join(" ")) throw new Fault("faces", fallen.text);
      return fallen.count;
    }
  }

  /** What has been found true so far. */
  class Audit {
    game = "";
    key = "";
    head = "";
    signedHead = "";
    entries = 0;
    throws = 0;
    dice = 0;
    signatures = 0;
    /** @type {CryptoKey | null} */
    verifier = null;
    round = new Round("");
    /** Secret throws are all made from it. */
    firstRound = this.round;

    /** @param {string} entry */
    async follow(entry) {
      const [key, ...words] = entry.split(" ");
      const round = this.round;
      if ((this.entries === 0) !== /^Record: galloper\/[12]$/.test(entry)) throw new Fault("unreadable");
      switch (key) {
        case "Game:":
          if (this.game) throw new Fault("order");
          this.game = round.id = words[0];
          break;
        case "Key:":
          if (this.key) throw new Fault("order");
          this.key = words[0];
          this.verifier = await crypto.subtle.importKey("raw", bytes(this.key), "Ed25519", false, ["verify"]).catch(
            (/** @type {Error} */ error) => {
              if (error.name === "NotSupportedError") return null;
              throw new Fault("signature");
            },
          );
          break;
        case "Renewal:":
          if (round.throws !== THROWS_IN_A_ROUND) throw new Fault("order");
          this.round = new Round(`${this.game}/${words[0]}`);
          break;
        case "Commitment:":
          if (round.commitment || round.salts.size) throw new Fault("order");
          round.commitment = words[0];
          break;
        case "Screen:":
          if (round !== this.firstRound || round.screen || round.salts.size) throw new Fault("order");
          round.screen = words[0];
          break;
        case "Commit:":
        case "Salt:": {
          const given = key === "Salt:" ? round.salts : round.commits;
          if (round.genesis || given.has(Number(words[0]))) throw new Fault("order");
          given.set(Number(words[0]), words[words.length - 1]);
          break;
        }
        case "Genesis:":
          await round.begin(words[0]);
          break;
        case "Throw:":
        case "Screened:":
          this.dice += await (key === "Throw:" ? round : this.firstRound).check(words.join(" "), key === "Screened:");
          this.throws++;
          break;
        case "Signed:":
          await this.checkSignature(words);
      }
      this.head = await sha(`${this.head || (await sha(`${SCHEME} record`))} ${entry}`);
      this.entries++;
    }

    /** @param {string[]} words */
    async checkSignature([head, ...halves]) {
      if (head !== this.head) throw new Fault("head");
      if (!this.key) throw new Fault("signature");
      this.signedHead = head;
      if (!this.verifier) return;
      const statement = utf8(`${SCHEME} head ${this.game} ${this.entries} ${head}`);
      const isGood = await crypto.subtle.verify("Ed25519", this.verifier, bytes(halves.join("")), statement);
      if (!isGood) throw new Fault("signature");
      this.signatures++;
    }
  }

  /** @param {string} record */
  function unfold(record) {
    const lines = record.split("\n").filter((line) => line.trim() && !line.trim().startsWith("#"));
    return lines.join("\n").replace(/\n +/g, " ").split("\n");
  }

  /**
   * @param {string} record
   * @returns {Promise<{show: string[], facts: Record<string, string | number>}>} the verdict first, then its details
   */
  async function check(record) {
    // Browsers keep their hashes from a page that came over plain http.
    if (!isSecureContext) return { show: ["unable"], facts: {} };
    const audit = new Audit();
    let entry = "";
    try {
      for (entry of unfold(record)) await audit.follow(entry);
      if (!entry.startsWith("Signed:")) throw new Fault("unsigned");
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      return { show: ["false", fault.kind], facts: { entry, expected: fault.expected } };
    }
    const { throws, dice, signatures, key, signedHead } = audit;
    return {
      show: ["true", dice ? "dice" : "no-dice", signatures ? "signatures" : "no-signatures"],
      facts: { throws, dice, signatures, key, head: signedHead },
    };
  }

  const verdict = document.getElementById("verdict");
  const record = document.getElementById("record")?.textContent ?? "";
  const download = document.getElementById("download");
  if (!verdict || !(download instanceof HTMLAnchorElement)) return;

  // So that what the reader takes away is what was checked.
  download.href = URL.createObjectURL(new Blob([record], { type: "text/plain" }));
  void check(record).then(({ show, facts }) => {
    for (const part of verdict.querySelectorAll("*")) {
      if (!(part instanceof HTMLElement)) continue;
      if (part.dataset.when) part.hidden = !show.includes(part.dataset.when);
      if (part.dataset.fact) part.textContent = (facts[part.dataset.fact] ?? "").toLocaleString("en");
    }
    verdict.dataset.verdict = show[0];
  });
})();
