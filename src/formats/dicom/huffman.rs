//! JPEG's entropy coding (ITU-T T.81, annexes C and F).

/// For each 16 bits that may come next: the length of the code they begin with (0 if none), and its symbol.
pub struct Table(Vec<[u8; 2]>);

impl Table {
    /// Takes 16 counts, and then the symbols, from the front of `rest`.
    pub fn read(rest: &mut &[u8]) -> Option<Self> {
        let mut entries = Vec::with_capacity(1 << 16);
        for (length, &count) in (1..).zip(rest.split_off(..16)?) {
            for &symbol in rest.split_off(..usize::from(count))? {
                let end = Some(entries.len() + (1 << (16 - length))).filter(|&end| end <= 1 << 16)?;
                entries.resize(end, [length, symbol]);
            }
        }
        entries.resize(1 << 16, [0, 0]);
        Some(Self(entries))
    }
}

/// The bits of a scan. Reading past a marker, or past the end, gives `None`.
pub struct Bits<'a> {
    rest: &'a [u8],
    /// The next `count` bits, at the top.
    buffer: u64,
    count: u8,
}

impl<'a> Bits<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, buffer: 0, count: 0 }
    }

    #[inline]
    fn refill(&mut self) {
        while self.count <= 56 {
            let (byte, rest) = match self.rest {
                [0xff, 0, rest @ ..] => (0xff, rest),
                [byte @ ..=0xfe, rest @ ..] => (*byte, rest),
                _ => return,
            };
            self.buffer |= u64::from(byte) << (56 - self.count);
            (self.count, self.rest) = (self.count + 8, rest);
        }
    }

    #[inline]
    fn take(&mut self, count: u8) -> Option<i32> {
        self.count = self.count.checked_sub(count)?;
        let bits = (self.buffer >> 32) >> (32 - count);
        self.buffer <<= count;
        Some(bits as i32)
    }

    #[inline]
    pub fn symbol(&mut self, table: &Table) -> Option<u8> {
        if self.count < 32 {
            self.refill();
        }
        let [length, symbol] = table.0[(self.buffer >> 48) as usize];
        self.take(length).and((length > 0).then_some(symbol))
    }

    /// The signed number that follows a symbol, which gives its `size` in bits.
    #[inline]
    pub fn signed(&mut self, size: u8) -> Option<i32> {
        match size {
            0 => Some(0),
            1..16 => self
                .take(size)
                .map(|bits| if bits >> (size - 1) == 0 { bits + 1 - (1 << size) } else { bits }),
            16 => Some(32_768),
            _ => None,
        }
    }

    #[inline]
    pub fn difference(&mut self, table: &Table) -> Option<i32> {
        let size = self.symbol(table)?;
        self.signed(size)
    }

    /// Steps over the restart marker that ends interval number `ended`.
    pub fn restart(&mut self, ended: usize) -> Option<()> {
        let marker = self.rest.iter().position(|&byte| byte != 0xff).filter(|&at| at > 0)?;
        let expected = usize::from(self.rest[marker]) == 0xd0 + ended % 8;
        *self = Self::new(&self.rest[marker + 1..]);
        expected.then_some(())
    }
}
