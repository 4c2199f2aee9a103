// Puts files into one zip archive, uncompressed and byte for byte.
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const VERSION = 20, UTF8_NAMES = 0x800, FIRST_DAY = 0x21;

// What the format's 16-bit count allows.
export const MOST_ZIPPED = 0xffff;

function checksum(bytes) {
  let sum = -1;
  for (const byte of bytes) sum = CRC_TABLE[(sum ^ byte) & 0xff] ^ (sum >>> 8);
  return ~sum >>> 0;
}

// Numbers as little-endian bytes.
const short = (...numbers) => numbers.flatMap((number) => [number & 0xff, (number >>> 8) & 0xff]);
const long = (...numbers) => numbers.flatMap((number) => short(number, number >>> 16));

export async function zip(files, name) {
  const entries = [], directory = [];
  let offset = 0, directorySize = 0;
  for (const file of files) {
    const path = new TextEncoder().encode(file.name), data = new Uint8Array(await file.arrayBuffer());
    const facts = [
      ...short(VERSION, UTF8_NAMES, 0, 0, FIRST_DAY),
      ...long(checksum(data), data.length, data.length),
      ...short(path.length, 0),
    ];
    const header = Uint8Array.from([...long(0x04034b50), ...facts, ...path]);
    const listing = Uint8Array.from([...long(0x02014b50), ...short(VERSION), ...facts, ...short(0, 0, 0), ...long(0, offset), ...path]);
    entries.push(header, data);
    directory.push(listing);
    offset += header.length + data.length;
    directorySize += listing.length;
  }
  const end = [...long(0x06054b50), ...short(0, 0, files.length, files.length), ...long(directorySize, offset), ...short(0)];
  return new File([...entries, ...directory, Uint8Array.from(end)], name, { type: "application/zip" });
}
