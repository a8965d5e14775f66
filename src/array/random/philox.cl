// The generator of random bits.
//
// Defines: HELPER  as for distributions.cl

// Philox 4x32 with 10 rounds (Salmon, Moraes, Dror and Shaw, 2011), as Random123 has it.
HELPER void philox(ulong key, ulong counter, uint* words) {
    words[0] = (uint)counter;
    words[1] = (uint)(counter >> 32);
    words[2] = words[3] = 0;
#pragma unroll
    for (uint round = 0; round < 10; ++round) {
        const ulong left = (ulong)words[0] * 0xD2511F53U;
        const ulong right = (ulong)words[2] * 0xCD9E8D57U;
        words[0] = (uint)(right >> 32) ^ words[1] ^ ((uint)key + round * 0x9E3779B9U);
        words[1] = (uint)right;
        words[2] = (uint)(left >> 32) ^ words[3] ^ ((uint)(key >> 32) + round * 0xBB67AE85U);
        words[3] = (uint)left;
    }
}
