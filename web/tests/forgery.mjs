// A dishonest judge, who signs what he likes with a key of his own.

import { createCipheriv, createHash, generateKeyPairSync, sign } from "node:crypto";

/** @param {string} text */
const sha = (text) => createHash("sha256").update(text).digest("hex");

/**
 * With every head and signature made anew, so that only the dice can give it away.
 * @param {string} record
 */
export function signedAgain(record) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const key = publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("hex");
  const game = /^Game: (.*)/m.exec(record)?.[1];
  let head = sha("galloper/1 record");
  const entries = record.trim().split("\n").filter((line) => !line.startsWith("#"));
  const signed = entries.map((entry, count) => {
    if (entry.startsWith("Key:")) entry = `Key: ${key}`;
    if (entry.startsWith("Signed:")) {
      const signature = sign(null, Buffer.from(`galloper/1 head ${game} ${count} ${head}`), privateKey).toString("hex");
      entry = `Signed: ${head} ${signature.slice(0, 64)} ${signature.slice(64)}`;
    }
    head = sha(`${head} ${entry}`);
    return entry;
  });
  return signed.join("\n");
}

/** Only the dice of a game that outlasts its first chain, thrown with OpenSSL's ChaCha20. */
export function longGame() {
  const entries = ["Record: galloper/1", "Game: abc123", "Key:"];
  for (const [id, throws] of Object.entries({ abc123: 10000, "abc123/2": 2 })) {
    const links = [sha(id)];
    while (links.length <= throws) links.push(sha(links[links.length - 1]));
    links.reverse();
    const genesis = sha(`galloper/1 genesis ${id} ${links[0]} ${sha("salt")}`);
    if (id.includes("/")) entries.push("Renewal: 2");
    entries.push(`Commitment: ${links[0]}`, `Salt: 1 phrase ${sha("salt")}`, `Genesis: ${genesis}`);
    for (let n = 1; n <= throws; n++) {
      const seed = Buffer.from(sha(`galloper/1 throw ${genesis} ${n} ${links[n]}`), "hex");
      const stream = [...createCipheriv("chacha20", seed, Buffer.alloc(16)).update(Buffer.alloc(64))];
      const dice = [100, 6, 20].map((sides) => {
        const used = stream.splice(0, stream.findIndex((byte) => byte < 256 - (256 % sides)) + 1);
        return `d${sides} [${(used[used.length - 1] % sides) + 1}]`;
      });
      entries.push(`Throw: ${n} ${dice.join(" ")} link ${links[n]}`);
    }
  }
  return signedAgain([...entries, "Signed:"].join("\n"));
}
