//! Connected components of a growing graph (union-find).

pub struct Components {
    parents: Vec<u32>,
}

impl Components {
    pub fn new(vertices: u32) -> Components {
        Components {
            parents: (0..vertices).collect(),
        }
    }

    pub fn root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// Whether the two were apart. The root of `kept` stays a root.
    pub fn join(&mut self, kept: u32, absorbed: u32) -> bool {
        let (kept, absorbed) = (self.root(kept), self.root(absorbed));
        self.parents[absorbed as usize] = kept;
        kept != absorbed
    }
}
