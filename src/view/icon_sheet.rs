//! Puts a rule's icons in one texture, at the size that suits the zoom.

use std::sync::Arc;

use wgpu::util::DeviceExt;

use crate::gpu::Gpu;
use crate::rule::Icons;

/// The icons in a row of the sheet, and the number of rows.
const COLUMNS: usize = 16;

/// The icons of all 256 states. Each has an empty row above it and an empty column on its left,
/// where a cell has its grid lines.
pub(super) struct IconSheet {
    icons: Arc<Icons>,
    /// The side of an icon with that row and column, in texels.
    pitch: usize,
    pub texture: wgpu::TextureView,
}

/// How strongly icons show at `zoom` pixels a cell, from 0 to 1.
pub(super) fn icon_opacity(zoom: f64) -> f32 {
    ((zoom as f32 - 5.5) / 1.5).clamp(0.0, 1.0)
}

fn pitch_for(zoom: f64) -> usize {
    match zoom {
        ..11.0 => 8,
        ..22.0 => 16,
        _ => 32,
    }
}

impl IconSheet {
    pub fn new(gpu: &Gpu, icons: &Arc<Icons>, zoom: f64) -> Self {
        let pitch = pitch_for(zoom);
        let side = COLUMNS * pitch;
        let texel = |index: usize| {
            let [x, y] = [index % side, index / side];
            icons.pixel((y / pitch * COLUMNS + x / pitch) as u8, pitch, [x % pitch, y % pitch])
        };
        let texels: Vec<[u8; 4]> = (0..side * side).map(texel).collect();
        let descriptor = wgpu::TextureDescriptor {
            label: Some("icons"),
            size: wgpu::Extent3d {
                width: side as u32,
                height: side as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = gpu.device.create_texture_with_data(
            &gpu.queue,
            &descriptor,
            Default::default(),
            texels.as_flattened(),
        );
        Self { icons: icons.clone(), pitch, texture: texture.create_view(&Default::default()) }
    }

    pub fn suits(&self, icons: &Arc<Icons>, zoom: f64) -> bool {
        Arc::ptr_eq(&self.icons, icons) && self.pitch == pitch_for(zoom)
    }
}
