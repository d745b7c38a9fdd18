# What catalog/ciphers.py does not hold about the ciphers and modes of the built-in studies.
ciphers:
  aes: {design: substitution-permutation, rounds: "10, 12, 14", standing: standard (FIPS 197)}
  des: {design: Feistel, rounds: "16", standing: withdrawn; its keys can be searched}
  3des: {design: Feistel, rounds: "48", standing: no longer approved to encrypt (SP 800-131A)}
  blowfish: {design: Feistel, rounds: "16", standing: legacy; its block is too short for much data}
  cast5: {design: Feistel, rounds: "12, 16", standing: legacy (RFC 2144); the same short block}
  twofish: {design: Feistel, rounds: "16", standing: finalist for AES; no standard of NIST}
  chacha20: {design: add-rotate-xor, rounds: "20", standing: specified in RFC 8439}
  salsa20: {design: add-rotate-xor, rounds: "20", standing: forerunner of ChaCha20}
  xchacha20: {design: add-rotate-xor, rounds: "20", standing: ChaCha20 with a longer nonce}
  aegis: {design: built on AES rounds, rounds: "–", standing: "RFC 10032, with its own tag; 128 is AEGIS-128L"}
modes:
  ecb: {parallel: both, standing: "SP 800-38A; equal blocks show, so unfit for messages"}
  cbc: {parallel: decryption, standing: SP 800-38A; needs an unpredictable IV and a MAC}
  cfb: &cfb {parallel: decryption, standing: SP 800-38A; needs an unpredictable IV and a MAC}
  cfb8: *cfb
  cfb16: *cfb
  ofb: {parallel: neither, standing: SP 800-38A; needs a unique IV and a MAC}
  ctr: {parallel: both, standing: SP 800-38A; needs unique counters and a MAC}
  xts: {parallel: both, standing: SP 800-38E; for disk sectors only}
  gcm: {parallel: both, standing: SP 800-38D; needs a unique nonce}
  ccm: {parallel: neither, standing: SP 800-38C; needs a unique nonce}
  eax: {parallel: neither, standing: ISO/IEC 19772; needs a unique nonce}
  ocb: {parallel: both, standing: RFC 7253; needs a unique nonce}
  siv: {parallel: neither, standing: RFC 5297; tolerates a repeated nonce}
  gcm-siv: {parallel: both, standing: RFC 8452; tolerates a repeated nonce}
  poly1305: {parallel: both, standing: "RFC 8439, with ChaCha20; needs a unique nonce"}
