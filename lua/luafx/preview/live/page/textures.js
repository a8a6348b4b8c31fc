// Makes WebGL's textures, from stand-ins and from users' images.

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Sampler} sampler
 */
function targetOf(gl, { shape }) {
  const others = { cube: gl.TEXTURE_CUBE_MAP, array: gl.TEXTURE_2D_ARRAY, "3d": gl.TEXTURE_3D };
  return !shape || shape === "2d" ? gl.TEXTURE_2D : others[shape];
}

/**
 * @typedef {object} Texels
 * @property {number} width
 * @property {number} height
 * @property {StandIn["texel"]} [texel]
 * @property {boolean} [nearest]
 * @property {boolean} [repeats]
 * @property {(face: number) => any} faceAt an image, or numbers
 */

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Sampler} sampler
 * @param {Texels} texels
 */
function newTexture(gl, sampler, { width, height, texel, nearest, repeats, faceAt }) {
  const target = targetOf(gl, sampler);
  const format = texel === "depth" ? gl.DEPTH_COMPONENT : gl.RGBA;
  const type = texel ? gl.FLOAT : gl.UNSIGNED_BYTE;
  const isWebGL2 = "texImage3D" in gl;
  const sized = texel === "depth" ? gl.DEPTH_COMPONENT32F : texel ? gl.RGBA32F : gl.RGBA8;
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  for (let face = 0; face < (sampler.shape === "cube" ? 6 : 1); face++) {
    const side = sampler.shape === "cube" ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
    const source = faceAt(face);
    if (sampler.shape === "array" || sampler.shape === "3d")
      gl.texImage3D(target, 0, sized, width, height, 1, 0, format, type, source);
    else if (source instanceof ImageBitmap) gl.texImage2D(side, 0, format, format, type, source);
    else gl.texImage2D(side, 0, isWebGL2 ? sized : format, width, height, 0, format, type, source);
  }
  if (!nearest) gl.generateMipmap(target);
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, nearest ? gl.NEAREST : gl.LINEAR);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, nearest ? gl.NEAREST : gl.LINEAR_MIPMAP_LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(target, axis, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  if (texel === "depth")
    gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  return texture;
}

/**
 * @param {StandIn} standIn
 * @returns {Texels}
 */
function texelsOfStandIn(standIn) {
  const bytes = bytesOf(standIn.texels);
  const numbers = standIn.texel ? new Float32Array(bytes.buffer) : bytes;
  const each = standIn.width * standIn.height * (standIn.texel === "depth" ? 1 : 4);
  return { ...standIn, faceAt: (face) => numbers.subarray(face * each, (face + 1) * each) };
}

/**
 * The file's top row is at v = 1, and its numbers are taken as they are. It is resized where WebGL
 * needs that: a cube's faces are square, and WebGL 1 repeats only powers of two.
 * @param {SavedImage} image
 * @param {boolean} isCube
 * @param {number} largest side
 * @param {boolean} needsPowerOfTwo
 * @returns {Promise<Texels>}
 */
async function texelsOfImage(image, isCube, largest, needsPowerOfTwo) {
  /** @type {ImageBitmapOptions} */
  const raw = { premultiplyAlpha: "none", colorSpaceConversion: "none", resizeQuality: "high" };
  const imageOrientation = isCube ? "from-image" : "flipY"; // a cube's rows go downwards
  let bitmap = await createImageBitmap(new Blob([fromBase64(image.base64)]), {
    ...raw,
    imageOrientation,
  });
  const [width, height] = [bitmap.width, isCube ? bitmap.width : bitmap.height].map((side) =>
    Math.min(needsPowerOfTwo ? 2 ** Math.round(Math.log2(side)) : side, largest),
  );
  if (width !== bitmap.width || height !== bitmap.height)
    bitmap = await createImageBitmap(bitmap, { ...raw, resizeWidth: width, resizeHeight: height });
  return { width, height, repeats: !isCube, faceAt: () => bitmap };
}
