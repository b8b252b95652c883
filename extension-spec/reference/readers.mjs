// Readers of bytes (A.1) and bits (B.1), and the error that every check throws.

/**
 * Throws an Error whose `code` is the specification's label, unless a requirement is met.
 * @param {boolean} met
 * @param {string} code
 * @param {string} message
 * @returns {asserts met}
 */
export function check(met, code, message) {
    if (!met) throw Object.assign(new Error(`${code}: ${message}`), { code });
}

/**
 * 0, -1, 1, -2, 2, ... It uses no shifts, because a varint can exceed 31 bits.
 * @param {number} u
 * @returns {number}
 */
export function signed(u) {
    return u % 2 === 0 ? u / 2 : -(u + 1) / 2;
}

export class ByteReader {
    /** @param {Uint8Array} payload */
    constructor(payload) {
        this.payload = payload;
        this.position = 0;
    }

    /**
     * @param {number} n
     * @returns {Uint8Array}
     */
    bytes(n) {
        check(n <= this.payload.length - this.position, "PAYLOAD_TRUNCATED", "the payload ends before its data");
        this.position += n;
        return this.payload.subarray(this.position - n, this.position);
    }

    /** @returns {number} */
    byte() {
        return this.bytes(1)[0];
    }

    /** @returns {number} */
    varint() {
        let value = 0;
        for (let i = 0; ; i++) {
            const byte = this.byte();
            check(i < 4 || byte < 16, "PAYLOAD_DATA", "a varint exceeds five bytes or 32 bits");
            value += (byte % 128) * 128 ** i;
            if (byte < 128) return value;
        }
    }

    /** @returns {number} */
    signedVarint() {
        return signed(this.varint());
    }
}

export class BitReader {
    /**
     * @param {Uint8Array} bytes
     * @param {string} [label] For a read past their end.
     */
    constructor(bytes, label = "PAYLOAD_DATA") {
        this.bytes = bytes;
        this.label = label;
        this.position = 0;
    }

    /** @returns {boolean} */
    flag() {
        check(this.position < 8 * this.bytes.length, this.label, "a list of bits ends before its data");
        const bit = (this.bytes[Math.floor(this.position / 8)] >> (this.position % 8)) & 1;
        this.position++;
        return bit === 1;
    }

    /**
     * It adds rather than shifts, because a packed code has up to 48 bits.
     * @param {number} n
     * @returns {number}
     */
    bits(n) {
        let value = 0;
        for (let i = 0, place = 1; i < n; i++, place *= 2) {
            if (this.flag()) value += place;
        }
        return value;
    }

    /**
     * @param {number} limit
     * @returns {number}
     */
    unary(limit) {
        let zeros = 0;
        while (zeros < limit && !this.flag()) zeros++;
        return zeros;
    }

    /**
     * @param {number} k
     * @returns {number}
     */
    number(k) {
        const n = k + this.unary(28 - k);
        return this.bits(n) + 2 ** n - 2 ** k;
    }
}
