//! Connected components of a growing graph (union-find).

pub struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    pub fn new(vertices: u32) -> UnionFind {
        UnionFind {
            parents: (0..vertices).collect(),
        }
    }

    /// The vertex that represents the component of `vertex`.
    pub fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// Merges two components, and returns whether they were separate. The root of `kept` stays a
    /// root.
    pub fn join(&mut self, kept: u32, absorbed: u32) -> bool {
        let (kept, absorbed) = (self.root(kept), self.root(absorbed));
        self.parents[absorbed as usize] = kept;
        kept != absorbed
    }
}
